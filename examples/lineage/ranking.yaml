columns:
  hours_late:
    - between: [-1, 2]
