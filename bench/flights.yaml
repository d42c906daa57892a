# Forty metrics of the same kinds as those of orders.yaml, over real flights.
name: flights
table:
  - size: {}
    name: rows
  - completeness: {column: dep_time}
    name: completeness_dep_time
  - completeness: {column: dep_delay}
    name: completeness_dep_delay
  - completeness: {column: arr_time}
    name: completeness_arr_time
  - completeness: {column: arr_delay}
    name: completeness_arr_delay
  - completeness: {column: carrier}
    name: completeness_carrier
  - completeness: {column: flight}
    name: completeness_flight
  - completeness: {column: tailnum}
    name: completeness_tailnum
  - completeness: {column: origin}
    name: completeness_origin
  - completeness: {column: air_time}
    name: completeness_air_time
  - completeness: {column: time_hour}
    name: completeness_time_hour
  - minimum: {column: dep_delay}
    name: minimum_dep_delay
  - maximum: {column: dep_delay}
    name: maximum_dep_delay
  - minimum: {column: distance}
    name: minimum_distance
  - maximum: {column: distance}
    name: maximum_distance
  - mean: {column: arr_delay}
    name: mean_arr_delay
  - mean: {column: air_time}
    name: mean_air_time
  - standard_deviation: {column: arr_delay}
    name: standard_deviation_arr_delay
  - sum: {column: distance}
    name: sum_distance
  - sum: {column: air_time}
    name: sum_air_time
  - compliance:
      predicate: >-
        origin IS NULL OR
        origin IN ('EWR', 'JFK', 'LGA')
    name: known_origin
  - compliance:
      predicate: >-
        carrier IS NULL OR
        carrier IN ('UA', 'B6', 'EV', 'DL', 'AA', 'MQ', 'US', '9E', 'WN', 'VX', 'FL', 'AS')
    name: known_carrier
  - compliance:
      predicate: >-
        dest IS NULL OR
        dest IN ('ORD', 'ATL', 'LAX', 'BOS', 'MCO', 'CLT', 'SFO', 'FLL', 'MIA', 'DCA', 'DTW', 'DFW')
    name: known_dest
  - compliance: {predicate: "dep_time IS NULL OR dep_time BETWEEN 1 AND 2359"}
    name: dep_time_in_range
  - compliance: {predicate: "air_time IS NULL OR air_time >= 25"}
    name: air_time_in_range
  - compliance: {predicate: "dep_time <= arr_time"}
    name: arrived_after_leaving
  - compliance: {predicate: "arr_delay <= dep_delay"}
    name: made_up_time
  - pattern_match: {column: tailnum, pattern: '^N[0-9A-Z]{4,5}$'}
    name: tailnum_pattern
  - pattern_match: {column: dest, pattern: '^[A-Z]{3}$'}
    name: dest_pattern
  - min_length: {column: tailnum}
    name: min_length_tailnum
  - max_length: {column: tailnum}
    name: max_length_tailnum
  - uniqueness: {columns: [year, month, day, carrier, flight]}
    name: uniqueness_of_flights
  - distinctness: {columns: [tailnum, time_hour]}
    name: distinctness_of_planes
  - approx_count_distinct: {column: tailnum}
    name: distinct_tailnum
  - approx_count_distinct: {column: flight}
    name: distinct_flight
  - approx_quantile: {column: air_time, quantile: 0.5, relative_error: 0.01}
    name: median_air_time
  - approx_quantile: {column: arr_delay, quantile: 0.95, relative_error: 0.01}
    name: p95_arr_delay
  - entropy: {column: dest}
    name: entropy_dest
  - histogram: {column: carrier}
    name: histogram_carrier
  - correlation: {columns: [dep_delay, arr_delay]}
    name: correlation_of_delays
