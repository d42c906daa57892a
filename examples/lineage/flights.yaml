columns:
  delay:
    - between: [-120, 1440]
