"""Real Deequ's side of a comparison: the same analyzers as rules of ours and as objects of its."""

import json

OLDEST = "2.0.7"  # Must be able to load whatever we write.
NEWEST = "2.1.0"  # Has every analyzer.

JFK = "origin = 'JFK'"
TAIL = "^N[0-9]+[A-Z]{2}$"
FLIGHT = ["month", "day", "carrier", "flight"]


def on(column, rule, **parameters):
    return {rule: {"column": column, **parameters}}


def storable(deequ):
    """Pairs of a rule and its analyzer, for all that the oldest Deequ keeps in a repository."""
    make, some = deequ.analyzer, deequ.some
    late = "arr_delay > 15"
    as_empty = deequ.api.analyzers.NullBehavior.EmptyString()
    total = deequ.analyzer("Histogram$Sum", "distance")
    return [
        ({"size": {}}, make("Size")),
        ({"size": {}, "where": JFK}, make("Size", some(JFK))),
        (on("tailnum", "completeness"), make("Completeness", "tailnum")),
        (
            {"compliance": {"instance": "late", "predicate": late}},
            make("Compliance", "late", late),
        ),
        (
            on("tailnum", "pattern_match", pattern=TAIL),
            make("PatternMatch", "tailnum", deequ.regex(TAIL)),
        ),
        (on("distance", "sum"), make("Sum", "distance")),
        (on("arr_delay", "mean"), make("Mean", "arr_delay")),
        (on("arr_delay", "mean") | {"where": JFK}, make("Mean", "arr_delay", some(JFK))),
        (on("dep_delay", "minimum"), make("Minimum", "dep_delay")),
        (on("dep_delay", "maximum"), make("Maximum", "dep_delay")),
        (on("tailnum", "max_length"), make("MaxLength", "tailnum")),
        (
            on("tailnum", "min_length", null_behaviour="EmptyString"),
            make("MinLength", "tailnum", None, some(make("AnalyzerOptions", as_empty))),
        ),
        (on("air_time", "standard_deviation"), make("StandardDeviation", "air_time")),
        (
            {"correlation": ["dep_delay", "arr_delay"]},
            make("Correlation", "dep_delay", "arr_delay"),
        ),
        ({"correlation": ["year", "day"]}, make("Correlation", "year", "day")),  # NaN
        (
            {"ratio_of_sums": ["distance", "air_time"]},
            make("RatioOfSums", "distance", "air_time"),
        ),
        (on("distance", "approx_quantile", quantile=0.5), make("ApproxQuantile", "distance", 0.5)),
        (
            on("air_time", "approx_quantiles", quantiles=[0.1, 0.9]),
            make("ApproxQuantiles", "air_time", [0.1, 0.9]),
        ),
        (on("air_time", "exact_quantile", quantile=0.99), make("ExactQuantile", "air_time", 0.99)),
        (on("tailnum", "approx_count_distinct"), make("ApproxCountDistinct", "tailnum")),
        (on("tailnum", "count_distinct"), make("CountDistinct", ["tailnum"])),
        (on("tailnum", "distinctness"), make("Distinctness", ["tailnum"])),
        (on("tailnum", "unique_value_ratio"), make("UniqueValueRatio", ["tailnum"])),
        (on("tailnum", "entropy"), make("Entropy", "tailnum")),
        ({"uniqueness": FLIGHT}, make("Uniqueness", FLIGHT)),
        ({"mutual_information": ["origin", "dest"]}, make("MutualInformation", ["origin", "dest"])),
        (on("carrier", "histogram"), make("Histogram", "carrier")),
        (
            on("origin", "histogram", agg_column="distance"),
            make("Histogram", "origin", None, 1000, None, True, total),
        ),
        (on("tailnum", "data_type"), make("DataType", "tailnum")),
    ]


def unstorable(deequ):
    make, some = deequ.analyzer, deequ.some
    return [
        ({"column_count": {}}, make("ColumnCount")),
        (on("dest", "column_exists"), make("ColumnExists", "dest")),
        (on("dep_delay", "zeros_count"), make("ZerosCount", "dep_delay")),
        (on("dep_delay", "range"), make("Range", "dep_delay")),
        (on("arr_delay", "variance"), make("Variance", "arr_delay")),
        (on("arr_delay", "skewness"), make("Skewness", "arr_delay")),
        (on("arr_delay", "kurtosis"), make("Kurtosis", "arr_delay")),
        (on("air_time", "interquartile_range"), make("InterquartileRange", "air_time")),
        ({"duplicate_row_count": FLIGHT}, make("DuplicateRowCount", FLIGHT)),
        (
            on("air_time", "histogram_binned", bin_count=7),
            make("HistogramBinned", "air_time", some(7)),
        ),
        (
            on("distance", "kll_sketch", number_of_buckets=10),
            make("KLLSketch", "distance", some(make("KLLParameters", 2048, 0.64, 10))),
        ),
        (
            {"custom_sql": {"sql": "SELECT count(DISTINCT dest) FROM primary"}},
            make("CustomSql", "SELECT count(DISTINCT dest) FROM primary"),
        ),
    ]


def analyse(deequ, frame, analyzers):
    """RatioOfSums runs alone, since in a shared scan it reads other analyzers' sums."""
    ratios = [a for a in analyzers if a.productPrefix() == "RatioOfSums"]
    context = deequ.analyse(frame, [a for a in analyzers if a.productPrefix() != "RatioOfSums"])
    for ratio in ratios:
        context = getattr(context, "$plus$plus")(deequ.analyse(frame, [ratio]))
    return context


def items(deequ, collection):
    return list(deequ.converters.seqAsJavaList(collection.toList()))


def flattened(deequ, metric):
    """Deequ's values by their names. It gives each of KLL's buckets the same names."""
    values = {}
    for i, part in enumerate(items(deequ, metric.flatten())):
        name = part.name()
        if name.startswith("KLL.") and i > 0:
            name += f".{(i - 1) // 3}"
        values[part.entity().toString(), part.instance(), name] = part.value().get()
    return values


def metrics_of(deequ, context):
    """Every value of a context by entity, instance, name and filter."""
    values = {}
    for pair in items(deequ, context.metricMap()):
        analyzer = pair._1()
        filtered = deequ.api.analyzers.FilterableAnalyzer._java_lang_class.isInstance(analyzer)
        where = analyzer.filterCondition() if filtered else None
        where = where.get() if where and where.isDefined() else None
        values |= {(*key, where): value for key, value in flattened(deequ, pair._2()).items()}
    return values


def metrics_in(report):
    return {
        (m["entity"], m["instance"], m["name"], m.get("where")): float(m["value"])
        for m in report["metrics"]
    }


def rewritten_by(deequ, jar, text, nan):
    """Loads a repository's text with another release's code, and gives what that would save."""
    urls = deequ.gateway.new_array(deequ.jvm.java.net.URL, 1)
    urls[0] = deequ.jvm.java.net.URL(jar.as_uri())
    parent = deequ.jvm.java.lang.ClassLoader.getSystemClassLoader()
    loader = deequ.jvm.org.apache.spark.util.ChildFirstURLClassLoader(urls, parent)
    serde = loader.loadClass("com.amazon.deequ.repository.AnalysisResultSerde$")
    serde = serde.getField("MODULE$").get(None)
    serde.deserialize(text)
    return json.loads(serde.serialize(serde.deserialize(text.replace("NaN", nan))))
