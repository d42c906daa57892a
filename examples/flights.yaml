# The rules marked as warnings are those that the real data breaks.
name: flights

table:
  - size: {min: 500}
  - schema:
      columns: {year: bigint, carrier: string, time_hour: timestamp}
      extra: allow
  - unique: [year, month, day, carrier, flight]
    name: a flight number is used once a day
    severity: warning
  - satisfies: air_time IS NOT NULL
    where: arr_delay IS NOT NULL
    name: arrived flights have an air time
  - correlation: {columns: [dep_delay, arr_delay], min: 0.8}

each:
  - columns: ["sched_*"]
    rules: [{between: [0, 2359]}]

columns:
  carrier: [not_null]
  origin:
    - in: [EWR, JFK, LGA]
  dep_time:
    - not_null: true
      mostly: 0.9
    - between: [1, 2359]
      severity: warning
      hint: midnight is written as 2400
  tailnum:
    - matches: '^N[0-9A-Z]{4,5}$'
      mostly: 0.99
  dest:
    - references: {source: airports.csv, column: faa}
      severity: warning
  arr_delay:
    - mean: {max: 60}
      by: origin
