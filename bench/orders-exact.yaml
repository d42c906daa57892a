# The forty metrics, and two more whose memory grows with the rows.
name: orders
include: orders.yaml
table:
  - exact_quantile: {column: amount, quantile: 0.5}
    name: exact_median_amount
  - exact_quantile: {column: tax, quantile: 0.95}
    name: exact_p95_tax
