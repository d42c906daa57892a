"""Expectations on flights: every type, under the back end of Great Expectations that runs it."""

AIRPORTS = ["EWR", "JFK", "LGA"]
TIMES = ["dep_time", "sched_dep_time"]
KEY = ["year", "month", "day", "carrier", "flight"]
HONOLULU = {"row_condition": 'col("dest")=="HNL"', "condition_parser": "great_expectations"}


def on(column, kind, **kwargs):
    return f"expect_column_{kind}", {"column": column} | kwargs


def pair(first, second, kind, **kwargs):
    return f"expect_column_pair_values_{kind}", {"column_A": first, "column_B": second} | kwargs


def spark(condition):
    return {"row_condition": condition, "condition_parser": "spark"}


def pandas(condition):
    return {"row_condition": condition, "condition_parser": "pandas"}


QUANTILES = {
    "quantiles": [0.0, 0.25, 0.5, 0.9, 1.0],
    "value_ranges": [[None, 0]] * 3 + [[0, 60]] * 2,
}
NEW_YEAR = "month == 1 and day == 1"

# In 0.18 on Spark, whose meaning ours follows: those on which its back ends disagree.
ON_SPARK = [
    on("tailnum", "values_to_be_unique", **spark(NEW_YEAR)),
    on("day", "values_to_be_increasing", **spark("month = 1 OR month = 10")),
    pair("arr_time", "dep_time", "a_to_be_greater_than_b", mostly=0.9),
    (
        "expect_multicolumn_sum_to_equal",
        {"column_list": ["dep_delay", "arr_delay"], "sum_total": 0},
    ),
    on("time_hour", "max_to_be_between", min_value="Jan 01 2014"),
    on("arr_delay", "mean_to_be_between", max_value=5, **spark("origin = 'JFK'")),
    on("dep_delay", "quantile_values_to_be_between", quantile_ranges=QUANTILES),
    on("flight", "values_to_be_of_type", type_="LongType"),
    on("dest", "values_to_be_in_type_list", type_list=["IntegerType", "DoubleType"]),
]

ON_OLD_PANDAS = [
    on("dep_time", "values_to_not_be_null", mostly=0.97),
    on("tailnum", "values_to_be_null", **pandas("dep_time.isnull()")),
    on("dep_time", "values_to_be_between", min_value=1, max_value=2400, strict_max=True),
    on("origin", "values_to_be_in_set", value_set=AIRPORTS[:2], mostly=0.6),
    on("dest", "values_to_not_be_in_set", value_set=["LEX", "LGA"]),
    on("tailnum", "values_to_match_regex", regex="^N[0-9A-Z]{4,5}$"),
    on("tailnum", "values_to_not_match_regex", regex="^[^N]"),
    on("tailnum", "values_to_match_regex_list", regex_list=["^N[1-9]", "MQ$"]),
    on("dest", "values_to_not_match_regex_list", regex_list=["^LE", "^AN"]),
    on("sched_dep_time", "values_to_be_decreasing", **pandas(f"{NEW_YEAR} and dest == 'SJU'")),
    on(
        "date",
        "values_to_match_strftime_format",
        strftime_format="%d/%m/%Y",
        **pandas("flight == 51"),
    ),
    on("json", "values_to_be_json_parseable", **pandas("flight == 51")),
    on(
        "json",
        "values_to_match_json_schema",
        json_schema={"properties": {"delay": {"type": "integer", "maximum": 60}}},
        **pandas("flight == 51 and dep_delay.notnull()"),
    ),
    on("tailnum", "value_lengths_to_be_between", min_value=6),
    on("carrier", "value_lengths_to_equal", value=2),
    on("air_time", "value_z_scores_to_be_less_than", threshold=5, double_sided=True),
    pair(*TIMES, "to_be_equal", **pandas("dest == 'ANC'")),
    pair("origin", "carrier", "to_be_in_set", value_pairs_set=[["JFK", "B6"], ["EWR", "UA"]]),
    ("expect_compound_columns_to_be_unique", {"column_list": KEY}),
    ("expect_select_column_values_to_be_unique_within_record", {"column_list": ["hour", "flight"]}),
    on("dep_delay", "min_to_be_between", min_value=-43, strict_min=True),
    on("distance", "sum_to_be_between", min_value=350_000_000),
    on("arr_delay", "median_to_be_between", min_value=-10, max_value=0),
    on("distance", "stdev_to_be_between", max_value=800),
    on("dest", "unique_value_count_to_be_between", min_value=100),
    on("tailnum", "proportion_of_unique_values_to_be_between", min_value=0.5),
    on("origin", "distinct_values_to_be_in_set", value_set=[*AIRPORTS, "SWF"]),
    on("carrier", "distinct_values_to_contain_set", value_set=["UA", "BA"]),
    on("origin", "distinct_values_to_equal_set", value_set=AIRPORTS),
    on("dest", "most_common_value_to_be_in_set", value_set=["ORD", "ATL"]),
    on(
        "origin",
        "kl_divergence_to_be_less_than",
        partition_object={"values": AIRPORTS, "weights": [0.3, 0.3, 0.4]},
        threshold=0.01,
    ),
    on(
        "distance",
        "kl_divergence_to_be_less_than",
        partition_object={"bins": [100, 500, 1000, 3000], "weights": [0.25, 0.3, 0.45]},
        tail_weight_holdout=0.01,
        threshold=0.1,
    ),
    on("day", "to_exist", column_index=2),
    ("expect_table_row_count_to_be_between", {"min_value": {"$PARAMETER": "floor * 2"}}),
    ("expect_table_row_count_to_equal", {"value": 336_775}),
    ("expect_table_column_count_to_be_between", {"max_value": 25}),
    ("expect_table_column_count_to_equal", {"value": 21}),
    ("expect_table_columns_to_match_ordered_list", {"column_list": ["year", "day", "month"]}),
    ("expect_table_columns_to_match_set", {"column_set": [*KEY, "gate"], "exact_match": False}),
]

# The rest, in 1.x.
ON_PANDAS = [
    on("date", "values_to_be_dateutil_parseable", **HONOLULU),
    on("dest", "values_to_be_dateutil_parseable", **pandas("flight == 1 and month < 3")),
    on("air_time", "values_to_not_be_outliers", multiplier=3),
    on("air_time", "values_to_not_be_outliers", method="std", multiplier=4),
    on("arr_delay", "proportion_of_non_null_values_to_be_between", min_value=0.99),
    ("expect_multicolumn_values_to_be_equal", {"column_list": TIMES, **HONOLULU}),
    on("dep_delay", "max_to_be_between", max_value=60, **pandas("~(arr_delay > -20) & hour < 7")),
    on("distance", "mean_to_be_between", min_value=0, **pandas('tailnum not in ["N14228"]')),
    on(
        "dep_delay",
        "values_to_be_between",
        max_value=600,
        row_condition={
            "type": "and",
            "conditions": [
                {"type": "nullity", "column": {"name": "air_time"}, "is_null": False},
                {
                    "type": "comparison",
                    "column": {"name": "origin"},
                    "operator": "IN",
                    "parameter": ["JFK"],
                },
            ],
        },
    ),
]

ON_SQLITE = [
    on("tailnum", "values_to_match_like_pattern", like_pattern="N_____"),
    on("tailnum", "values_to_not_match_like_pattern", like_pattern="D%"),
    on("dest", "values_to_match_like_pattern_list", like_pattern_list=["%A%", "M_O"], mostly=0.3),
    on("dest", "values_to_not_match_like_pattern_list", like_pattern_list=["LE_", "AN%"]),
    ("expect_table_row_count_to_equal_other_table", {"other_table_name": "airlines"}),
    (
        "unexpected_rows_expectation",
        {"unexpected_rows_query": "SELECT * FROM {batch} WHERE dep_delay > 1000"},
    ),
    (
        "expect_query_results_to_match_comparison",
        {
            "base_query": "SELECT DISTINCT carrier FROM {batch} WHERE origin = 'JFK'",
            "comparison_data_source_name": "sqlite",
            "comparison_query": "SELECT 'AA' AS carrier UNION ALL SELECT 'ZZ'",
        },
    ),
]
