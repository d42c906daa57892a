"""Starts real Deequ in a Spark 3.5 that also serves Spark Connect, and calls it through py4j."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from typing import Any

from py4j.java_gateway import GatewayParameters, JavaGateway

from tools.servers.installed import deequ_jar, spark35_home
from tools.servers.process import free_ports
from tools.servers.spark import start_spark


class Deequ:
    def __init__(self, url: str, gateway_port: int) -> None:
        self.url = url  # Spark Connect's, whose sessions see the same tables.
        self.gateway = JavaGateway(gateway_parameters=GatewayParameters(port=gateway_port))
        self.jvm = self.gateway.jvm
        self.api = self.jvm.com.amazon.deequ
        self.converters = self.jvm.scala.collection.JavaConverters
        self.session = self.jvm.org.apache.spark.sql.SparkSession.builder().getOrCreate()

    def scala(self, value: Any) -> Any:
        """None, a list and a dict as Scala's `None`, `List` and `Map`."""
        if value is None:
            return self.jvm.scala.Option.empty()
        if isinstance(value, list):
            items = self.jvm.java.util.ArrayList()
            for item in value:
                items.add(self.scala(item))
            return self.converters.asScalaBuffer(items).toList()
        if isinstance(value, dict):
            pairs = [self.jvm.scala.Tuple2(*pair) for pair in value.items()]
            return self.jvm.scala.Predef.Map().apply(self.scala(pairs))
        return value

    def some(self, value: Any) -> Any:
        return self.jvm.scala.Some(self.scala(value))

    def regex(self, pattern: str) -> Any:
        return self.jvm.scala.util.matching.Regex(pattern, self.scala([]))

    def analyzer(self, name: str, *arguments: Any) -> Any:
        """A case class of `analyzers`, with Deequ's defaults for the parameters left out."""
        kind = getattr(self.api.analyzers, name)
        count = max(made.getParameterCount() for made in kind._java_lang_class.getConstructors())
        missing = range(len(arguments) + 1, count + 1)
        defaults = [getattr(kind, f"$lessinit$greater$default${n}")() for n in missing]
        return kind(*map(self.scala, arguments), *defaults)

    def analyse(self, frame: Any, analyzers: Iterable[Any]) -> Any:
        run = self.api.analyzers.runners.AnalysisRunner.onData(frame)
        return run.addAnalyzers(self.scala(list(analyzers))).run()

    def close(self) -> None:
        self.gateway.close()


@contextmanager
def start_deequ(
    version: str, *, settings: Mapping[str, str] | None = None, **options: Any
) -> Iterator[Deequ]:
    """The options are those of `start_spark`."""
    (port,) = free_ports(1)
    settings = {**(settings or {}), "spark.py4j.gateway.port": str(port)}
    jars = [deequ_jar(version)]
    with (
        start_spark("deequ", spark35_home(), settings=settings, jars=jars, **options) as spark,
        closing(Deequ(spark.url, port)) as deequ,
    ):
        yield deequ
