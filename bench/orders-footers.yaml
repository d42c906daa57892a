# The metrics of orders.yaml that Parquet's statistics can prove. They hide NaN, so they
# cannot prove the maximum of a double.
name: orders-footers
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
  - minimum: {column: quantity}
    name: minimum_quantity
  - maximum: {column: quantity}
    name: maximum_quantity
