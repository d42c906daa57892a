"""`type: json`, `json_schema`, and the errors of the functions that have Python's meaning."""

import json

import pytest

CELLS = ['{"id": 1, "tag": "007"}', '{"id": 1.0}', '{"id": 0}', '{"tag": 7}', "{'id': 1}", None]
SUITE = r"""
columns:
  cell:
    - type: json
    - json_schema:
        required: [id]
        properties:
          id: {type: integer, minimum: 1}
          tag: {enum: [007, '7', null, "\"\\\n"], pattern: '^\d{3}$'}
        additionalProperties: false
    - json_schema: '{"properties": {"tag": {"const": 7}}}'
"""


def test_the_rules_count_cells_and_survive_conversion(ws):
    source = ws.parquet({"cell": CELLS})
    converted = ws.run("convert", ws.write("first.yaml", SUITE))
    for suite in (SUITE, converted.out):
        results = ws.check(source, suite).results
        counts = [
            (result["rule"], result["checked_rows"], result["failing_rows"]) for result in results
        ]
        assert counts == [("type", 5, 1), ("json_schema", 5, 3), ("json_schema", 5, 2)]


def test_a_bad_schema_is_an_error_at_its_line(ws):
    run = ws.check(ws.parquet({"cell": CELLS}), SUITE.replace("minimum: 1", "minimum: one"))
    assert "line 6: in the JSON Schema, #/properties/id/minimum must be a number" in run.error


def fits(schema):
    return f"fireline_fits_json_schema(cell, r'{json.dumps(schema)}')"


DOUBLING = {str(n): {"allOf": [{"$ref": f"#/$defs/{n + 1}"}] * 2} for n in range(60)} | {"60": {}}


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ("fireline_fits_strptime(cell, '%D')", "%D is not a directive"),
        ("fireline_fits_strptime(cell, '%Y%')", "ends in a lone %"),
        ("fireline_fits_strptime(cell, '%x %d')", "it has %d twice"),
        ("fireline_fits_strptime(cell, '%Y %V')", "%G and %V need each other"),
        ("fireline_fits_json_schema(cell, '{')", "is not JSON"),
        (fits([]), "# must be an object"),
        (fits({"type": "int"}), '#/type must be "null"'),
        (fits({"pattern": "("}), "#/pattern is unusable"),
        (fits({"$ref": "other.json"}), "other documents are never fetched"),
        (fits({"$ref": "#/$defs/none"}), "points to nothing"),
        (fits({"$ref": "#"}), "more than 1,000 schemas deep"),
        (fits({"$ref": "#/$defs/0", "$defs": DOUBLING}), "steps on a value"),
    ],
    ids=lambda text: text[:40],
)
def test_an_unusable_argument_spoils_only_its_rule(ws, call, cause):
    run = ws.check(
        ws.parquet({"cell": ["1"]}), {"table": [{"satisfies": call}, {"satisfies": "true"}]}
    )
    assert run.statuses == ["error", "pass"]
    assert cause in run.results[0]["message"]
