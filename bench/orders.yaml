# Forty metrics over the table of make_orders.py. The rivals answer under the same names.
name: orders
table:
  - size: {}
    name: rows
  - completeness: {column: order_id}
    name: completeness_order_id
  - completeness: {column: order_key}
    name: completeness_order_key
  - completeness: {column: customer_id}
    name: completeness_customer_id
  - completeness: {column: status}
    name: completeness_status
  - completeness: {column: country}
    name: completeness_country
  - completeness: {column: email}
    name: completeness_email
  - completeness: {column: note}
    name: completeness_note
  - completeness: {column: amount}
    name: completeness_amount
  - completeness: {column: discount}
    name: completeness_discount
  - completeness: {column: shipped_at}
    name: completeness_shipped_at
  - minimum: {column: amount}
    name: minimum_amount
  - maximum: {column: amount}
    name: maximum_amount
  - minimum: {column: quantity}
    name: minimum_quantity
  - maximum: {column: quantity}
    name: maximum_quantity
  - mean: {column: amount}
    name: mean_amount
  - mean: {column: discount}
    name: mean_discount
  - standard_deviation: {column: amount}
    name: standard_deviation_amount
  - sum: {column: tax}
    name: sum_tax
  - sum: {column: unit_price}
    name: sum_unit_price
  - compliance:
      predicate: >-
        status IS NULL OR
        status IN ('delivered', 'shipped', 'paid', 'pending', 'cancelled', 'returned')
    name: known_status
  - compliance:
      predicate: >-
        country IS NULL OR
        country IN ('US', 'GB', 'DE', 'FR', 'CA', 'JP', 'AU', 'IN', 'BR',
        'ES', 'IT', 'NL', 'SE', 'MX', 'PL', 'CH', 'KR', 'SG')
    name: known_country
  - compliance:
      predicate: >-
        currency IS NULL OR
        currency IN ('USD', 'EUR', 'GBP', 'JPY', 'CAD', 'AUD')
    name: known_currency
  - compliance: {predicate: "amount IS NULL OR amount >= 0"}
    name: amount_in_range
  - compliance: {predicate: "quantity IS NULL OR quantity BETWEEN 1 AND 20"}
    name: quantity_in_range
  - compliance: {predicate: "created_at <= shipped_at"}
    name: shipped_after_created
  - compliance: {predicate: "tax <= amount"}
    name: tax_within_amount
  - pattern_match: {column: email, pattern: '^[A-Za-z0-9._%+-]+@[A-Za-z0-9.-]+\.[A-Za-z]{2,}$'}
    name: email_pattern
  - pattern_match: {column: note, pattern: 'https?://[^\s/$.?#][^\s]*'}
    name: note_pattern
  - min_length: {column: email}
    name: min_length_email
  - max_length: {column: note}
    name: max_length_note
  - uniqueness: {columns: [order_id]}
    name: uniqueness_order_id
  - uniqueness: {columns: [order_key]}
    name: uniqueness_order_key
  - approx_count_distinct: {column: customer_id}
    name: distinct_customer_id
  - approx_count_distinct: {column: email}
    name: distinct_email
  - approx_quantile: {column: amount, quantile: 0.5, relative_error: 0.01}
    name: median_amount
  - approx_quantile: {column: tax, quantile: 0.95, relative_error: 0.01}
    name: p95_tax
  - entropy: {column: country}
    name: entropy_country
  - histogram: {column: status}
    name: histogram_status
  - correlation: {columns: [amount, tax]}
    name: correlation_amount_tax
