package fireline.spark;

import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Dumps what says where data is. Only the getters and options that are listed here are read, since
 * others hold passwords, or would start work on the cluster.
 */
final class Places {
  private static final Map<String, String[]> GETTERS = new HashMap<>();

  static {
    String[] rows = {
        "CatalogTable identifier storage provider",
        "TableIdentifier database table",
        "CatalogStorageFormat locationUri properties",
        "Identifier namespace name",
        "TableSpec location",
        "V1Table v1Table",
        "RowLevelOperationTable table",
        "HadoopFsRelation location",
        "FileIndex rootPaths",
        "FileTable paths",
        "JDBCRelation jdbcOptions",
        "JDBCTable jdbcOptions",
        "JDBCOptions parameters",
        "DeltaTableV2 path catalogTable",
        "DeltaLog dataPath",
        "SparkTable table",
        "BaseTable location",
    };
    for (String row : rows) {
      String[] words = row.split(" ", 2);
      GETTERS.put(words[0], words[1].split(" "));
    }
  }

  private Places() {}

  /** Null for an object that tells of no place. */
  static Object dump(Object value) {
    if (value instanceof URI)
      return Secrets.ofPath(pathOf((URI) value));
    if (Scala.is(value, "Path"))
      return Secrets.ofPath(value.toString());
    if (Scala.is(value, "Map"))
      return options(Scala.entries(value));
    Json place = new Json();
    for (String kind : Scala.kinds(value)) {
      for (String getter : GETTERS.getOrDefault(kind, new String[0])) {
        place.put(getter, member(Scala.get(value, getter)));
      }
    }
    if (Scala.is(value, "Sink") || Scala.is(value, "SparkDataStream")
        || Scala.is(value, "KafkaRelation")) {
      place.put("described", Secrets.ofPath(value.toString()));
    }
    return place.isEmpty() ? null : place;
  }

  private static Object member(Object value) {
    if (value instanceof String)
      return Secrets.ofPath((String) value);
    Object place = dump(value);
    List<Object> items = place != null || Scala.is(value, "Map") ? null : Scala.items(value);
    if (items == null)
      return place;
    List<Object> members = new ArrayList<>();
    items.forEach(item -> members.add(member(item)));
    return members;
  }

  /** As Hadoop writes it, without percent signs. */
  private static String pathOf(URI uri) {
    return (uri.getScheme() == null ? "" : uri.getScheme() + ":") + uri.getSchemeSpecificPart();
  }

  private static Json options(Map<String, Object> options) {
    Json kept = new Json();
    options.forEach((name, value) -> {
      String key = name.toLowerCase(Locale.ROOT);
      String text = String.valueOf(value);
      if (key.equals("url"))
        kept.put(key, Secrets.ofUrl(text));
      if (key.equals("dbtable") || key.equals("query")) {
        kept.put("dbtable", Secrets.ofForeignSql(text));
      }
      if (key.matches("path|topic|subscribe|kafka\\.bootstrap\\.servers")) {
        kept.put(key, Secrets.ofPath(text));
      }
    });
    return kept.isEmpty() ? null : kept;
  }
}
