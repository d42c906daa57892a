# The forty measures of orders.yaml, as row rules wherever a row can be at fault.
name: orders
table:
  - size
  - satisfies: shipped_at IS NULL OR created_at <= shipped_at
  - satisfies: tax IS NULL OR amount IS NULL OR tax <= amount
  - correlation: {columns: [amount, tax]}
columns:
  order_id: [not_null, unique]
  order_key: [not_null, unique]
  customer_id: [not_null, approx_count_distinct]
  status:
    - not_null
    - in: [delivered, shipped, paid, pending, cancelled, returned]
    - histogram
  country:
    - not_null
    - in: [US, GB, DE, FR, CA, JP, AU, IN, BR, ES, IT, NL, SE, MX, PL, CH, KR, SG]
    - entropy
  currency:
    - in: [USD, EUR, GBP, JPY, CAD, AUD]
  email:
    - not_null
    - matches: '^[A-Za-z0-9._%+-]+@[A-Za-z0-9.-]+\.[A-Za-z]{2,}$'
    - min_length
    - approx_count_distinct
  note:
    - completeness
    - pattern_match: {pattern: 'https?://[^\s/$.?#][^\s]*'}
    - max_length
  amount:
    - not_null
    - between: [0, null]
    - minimum
    - maximum
    - mean
    - standard_deviation
    - approx_quantile: {quantile: 0.5}
  tax: [sum, {approx_quantile: {quantile: 0.95}}]
  discount: [completeness, mean]
  quantity: [{between: [1, 20]}, minimum, maximum]
  unit_price: [sum]
  shipped_at: [completeness]
