"""Encodes tsumugi's messages from their published layout, sharing nothing with the program."""

import base64
import struct

C, CS, W, OPTIONS = "column", "columns", "where", "options:Options"
FACTORS = "lower_deviation_factor:double upper_deviation_factor:double"
ANALYZERS = {
    "approx_count_distinct": f"{C} {W}",
    "approx_quantile": f"{C} quantile:double relative_error:double {W}",
    "approx_quantiles": f"{C} quantiles:double relative_error:double",
    "column_count": "",
    "completeness": f"{C} {W} {OPTIONS}",
    "compliance": f"instance predicate {W} {CS} {OPTIONS}",
    "correlation": f"first_column second_column {W}",
    "count_distinct": CS,
    "custom_sql": "expressions",
    "data_type": f"{C} {W}",
    "distinctness": f"{CS} {W}",
    "entropy": f"{C} {W}",
    "exact_quantile": f"{C} quantile:double {W}",
    "histogram": f"{C} max_detail_bins:int {W} compute_frequencies_as_ratio:int"
    " aggregate_function:Aggregate",
    "kll_sketch": f"{C} kll_parameters:Kll",
    "max_length": f"{C} {W} {OPTIONS}",
    "maximum": f"{C} {W} {OPTIONS}",
    "mean": f"{C} {W}",
    "min_length": f"{C} {W} {OPTIONS}",
    "minimum": f"{C} {W} {OPTIONS}",
    "mutual_information": f"{CS} {W}",
    "pattern_match": f"{C} pattern {W} {OPTIONS}",
    "ratio_of_sums": f"numerator denominator {W}",
    "size": W,
    "standard_deviation": f"{C} {W}",
    "sum": f"{C} {W}",
    "unique_value_ratio": f"{CS} {W} {OPTIONS}",
    "uniqueness": f"{CS} {W} {OPTIONS}",
}
# Fields are numbered from 1 and enum values from 0, in this order. A field with no type is text.
MESSAGES = ANALYZERS | {
    "Suite": "data checks:Check required_analyzers:Analyzer repository:Repository result_key:Key"
    " anomaly_detections:Detection compute_row_level_results:int",
    "Check": "checkLevel:Level description constraints:Constraint",
    "Constraint": "analyzer:Analyzer long_expectation:int double_expectation:double sign:Sign"
    " hint name",
    "Repository": "file_system:File spark_table:Table",
    "File": "path",
    "Table": "table_name",
    "Key": "dataset_date:int tags:map",
    "Entry": "key value",
    "Detection": "anomaly_detection_strategy:Strategy analyzer:Analyzer config:Config",
    "Config": "level:Level description with_tag_values:map after_date:int before_date:int",
    "Strategy": "absolute_change_strategy:Change batch_normal_strategy:Batch"
    " online_normal_strategy:Online relative_rate_of_change_strategy:Change"
    " simple_thresholds_strategy:Thresholds",
    "Change": "max_rate_decrease:double max_rate_increase:double order:int",
    "Batch": f"{FACTORS} include_interval:int",
    "Online": f"{FACTORS} ignore_start_percentage:double ignore_anomalies:int",
    "Thresholds": "lower_bound:double upper_bound:double",
    "Analyzer": " ".join(f"{name}:{name}" for name in ANALYZERS),
    "Options": "null_behaviour:Nulls filtered_row_outcome:Filtered",
    "Aggregate": "count_aggregate:column_count sum_aggregate:SumAggregate",
    "SumAggregate": "agg_column",
    "Kll": "sketch_size:int shrinking_factor:double number_of_buckets:int",
}
ENUMS = {
    "Level": ["Error", "Warning"],
    "Sign": ["GT", "GET", "EQ", "LT", "LET"],
    "Nulls": ["Ignore", "EmptyString", "Fail"],
    "Filtered": ["NULL", "TRUE"],
}


def varint(number):
    number &= (1 << 64) - 1
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(number, payload):
    """A field of text, bytes or a message."""
    payload = payload.encode() if isinstance(payload, str) else payload
    return varint(number << 3 | 2) + varint(len(payload)) + payload


def fields_of(message):
    parts = (part.partition(":") for part in MESSAGES[message].split())
    return {name: (number, kind) for number, (name, _, kind) in enumerate(parts, 1)}


def encode_item(number, kind, item):
    if kind == "double":
        return varint(number << 3 | 1) + struct.pack("<d", item)
    if kind == "int" or kind in ENUMS:
        return varint(number << 3) + varint(ENUMS[kind].index(item) if kind in ENUMS else item)
    if kind == "map":
        entries = ({"key": key, "value": value} for key, value in item.items())
        return b"".join(field(number, encode(entry, "Entry")) for entry in entries)
    return field(number, encode(item, kind) if kind else item)


def encode(values, message="Suite"):
    fields = fields_of(message)
    return b"".join(
        encode_item(*fields[name], item)
        for name, value in values.items()
        for item in (value if isinstance(value, list) else [value])
    )


def in_other_spelling(values, message="Suite"):
    """Protobuf's JSON with names in camel case, enums as numbers and integers as strings."""

    def respell(kind, item):
        if isinstance(item, list):
            return [respell(kind, each) for each in item]
        if isinstance(item, bytes):
            return base64.b64encode(item).decode()
        if kind in ENUMS:
            return ENUMS[kind].index(item)
        if kind in MESSAGES:
            return in_other_spelling(item, kind)
        return str(item) if kind == "int" and not isinstance(item, bool) else item

    def camel(name):
        first, *rest = name.split("_")
        return first + "".join(map(str.capitalize, rest))

    fields = fields_of(message)
    return {camel(name): respell(fields[name][1], value) for name, value in values.items()}


def constraint(analyzer, sign, expected, **more):
    kind = "long" if isinstance(expected, int) else "double"
    return {"analyzer": analyzer, "sign": sign, f"{kind}_expectation": expected} | more


def check(*constraints, level="Error", description="a check"):
    return {"checkLevel": level, "description": description, "constraints": list(constraints)}


def suite_of(*constraints):
    return {"checks": [check(*constraints)]}
