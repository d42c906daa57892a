"""Seeded cells, with what Python's own libraries say of them. Runs in the Python of real GX."""

import json
import random
import sys
import warnings
from datetime import datetime, timedelta, timezone

import dateutil.parser
import jsonschema

rng = random.Random(6)
KEYS = ["a", "b", "ab", "é"]
SCALARS = [None, True, False, 0, 1, 1.0, -2.5, 6, 2**53 + 1, 2.0**53, "", "a", "ab", "é😀", "٣\n"]
DRAFTS = [f"http://json-schema.org/draft-0{n}/schema#" for n in (4, 6, 7)] + [
    f"https://json-schema.org/draft/{name}/schema" for name in ("2019-09", "2020-12")
]
FORMATS = """%Y-%m-%d|%d/%m/%y|%m%d%H|%b %d|%A, %d %B %Y|%Y-%m-%dT%H:%M:%S.%f%z|%I:%M %p %Z|%c|%x %X
%Y %j|%Y %U %a|%Y %W %w|%G-W%V-%u|%y %W %A|%Y %y %m %b %d|É(%d)'%%""".replace("\n", "|").split("|")
TIME_WORDS = """2024 99 1 12 13 29 31 0 20240229 240229 Feb march Sept Mon 3rd of at T 10:30
23:59:60 1:2:3.5 am PM 10h 5m UTC Z EST +01:00 -0330 2024-02-29 2/30/2023
1.2.2016 x""".split()  # noqa: SIM905


def some(make, most=3, least=0):
    return [make() for _ in range(rng.randint(least, most))]


def damaged(text, pieces):
    at = rng.randint(0, len(text))
    return text[:at] + rng.choice(["", *pieces]) + text[at + rng.randint(0, 1) :]


def accepts(read, *arguments):
    try:
        read(*arguments)
    except (ValueError, OverflowError, RecursionError):
        return False
    return True


def document(depth=2):
    kind = rng.randrange(4 if depth else 1)
    if kind == 2:
        return some(lambda: document(depth - 1))
    if kind == 3:
        return dict(some(lambda: (rng.choice(KEYS), document(depth - 1))))
    return rng.choice(SCALARS)


def json_cases():
    pieces = [*"\"'\\,:[]{}0-+.eE \t\n\f\0\xa0", "NaN", "-Infinity", "\\ud800", "\\u12", "/**/"]
    texts = [json.dumps(document(3), indent=rng.choice([None, 1])) for _ in range(500)]
    texts += [damaged(text, pieces) for text in texts * 4]
    texts += [*pieces, "", "\ufeff1", "1 2", "[1][2]", "{1:2}", '"a":1', "nan", "-NaN", "1e999"]
    texts += ["[" * n + "]" * n for n in (500, 1001)]
    texts += [json.dumps(long) for long in (["a\n"] * 20_000, "a\n" * 20_000)]
    return [(None, text, accepts(json.loads, text)) for text in texts]


def schema(depth, may_refer=True):
    def inner():
        return schema(depth - 1, may_refer)

    def by_key(make):
        return {key: make() for key in rng.sample(KEYS, 2)}

    types = ["null", "boolean", "integer", "number", "string", "array", "object"]
    makers = {
        "type": lambda: rng.choice([rng.choice(types), rng.sample(types, 4)]),
        "enum": lambda: some(document, 6, 1),
        "const": document,
        "minimum maximum exclusiveMinimum exclusiveMaximum": lambda: rng.choice([0, 1, 2**53]),
        "multipleOf": lambda: rng.choice([2, 3, 0.5]),
        "minLength maxLength minItems maxItems minProperties maxProperties minContains "
        "maxContains": lambda: rng.randint(0, 2),
        "pattern": lambda: rng.choice([r"^\w+$", r"\d$", r"(?i)É", r"^.{,1}\Z", r"[^\W_]\b"]),
        "uniqueItems": lambda: True,
        "required": lambda: rng.sample(KEYS, 1),
        "dependentRequired dependencies": lambda: by_key(lambda: rng.sample(KEYS, 1)),
    }
    if may_refer:
        makers["$ref"] = lambda: "#/definitions/shared"
    if depth:
        for name in ("not", "contains", "propertyNames", "if", "then else"):
            makers[name] = inner
        makers["additionalProperties additionalItems"] = lambda: rng.choice([False, inner()])
        makers["items"] = lambda: rng.choice([inner(), some(inner, 2, 1)])
        makers["allOf anyOf oneOf prefixItems"] = lambda: some(inner, 2, 1)
        makers["properties patternProperties dependentSchemas"] = lambda: by_key(inner)
        makers["unevaluatedProperties unevaluatedItems"] = lambda: False
    chosen = rng.sample(list(makers), rng.randint(1, 2 + 2 * depth))
    return {rng.choice(names.split()): makers[names]() for names in chosen}


def schema_cases():
    for _ in range(1000):
        root = schema(2) | {
            "$schema": rng.choice(DRAFTS),
            "definitions": {"shared": schema(1, False)},
        }
        validator = jsonschema.validators.validator_for(root)
        if validator(validator.META_SCHEMA).is_valid(root):
            for value in some(document, 12, 12):
                yield json.dumps(root), json.dumps(value), validator(root).is_valid(value)


def strptime_cases():
    for form in FORMATS:
        texts = []
        for _ in range(60):
            zone = timezone(timedelta(seconds=rng.choice([0, -12600, 86399])), "UTC")
            start = datetime(rng.choice([1900, 2000, 2023, 2024]), 1, 1, tzinfo=zone)
            text = (start + timedelta(days=rng.choice([59, 364, rng.uniform(0, 366)]))).strftime(
                form
            )
            texts += [text, text.swapcase(), text.replace("30", "31").replace("01", "29")]
            texts += [damaged(text, "01369 :\n") for _ in range(3)]
        texts += [
            text
            for year in ("0000", "0001", "9999")
            for number in (0, 1, 52, 53, 365, 366)
            for day in ("0", "1", "5", "6", "7", "Sun", "Mon", "Fri", "Sat", "")
            for text in (f"{year} {number} {day}".strip(), f"{year}-W{number}-{day}")
            if "%j" in form or "%U" in form or "%W" in form or "%V" in form
        ]
        texts += ["Feb 29", "02/29/00 00:00:61", "0000-01-01", "1900-02-29", "2024 23 1 Feb 29"]
        for text in dict.fromkeys(texts):
            yield form, text, accepts(datetime.strptime, text, form)


def loose_time_cases():
    def parse(text):
        # What the text leaves out would otherwise come from today.
        return dateutil.parser.parse(text, default=datetime(2000, 1, 1))

    warnings.simplefilter("ignore", dateutil.parser.UnknownTimezoneWarning)
    for _ in range(3000):
        words = some(lambda: rng.choice(TIME_WORDS), 4)
        text = rng.choice([" ", " ", " ", ", ", "-", "/"]).join(words)
        yield None, text, accepts(parse, text)


json.dump(
    {
        "fireline_is_json": json_cases(),
        "fireline_fits_json_schema": list(schema_cases()),
        "fireline_fits_strptime": list(strptime_cases()),
        "fireline_is_loose_time": list(loose_time_cases()),
    },
    sys.stdout,
)
