"""The row rules that Fireline, Soda Core, Pointblank and cuallee all have. It imports none of them.

Each answers with how many values fail each rule, under a name such as `not_null email`.
"""

from bench.rivals import orders

KNOWN = orders.KNOWN
MATCHED = {"email": orders.PATTERNS["email"]}
RANGES = {"amount": (0, 10_000), "quantity": (1, 20)}
UNIQUE = ["order_id"]
COMPLETE = sorted({*orders.COMPLETE, *KNOWN, *MATCHED, *RANGES, *UNIQUE})
