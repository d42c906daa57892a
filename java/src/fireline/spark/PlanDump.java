package fireline.spark;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * An analyzed plan as a flat list of its plan and expression nodes. A node comes after those it
 * uses, and names them by their positions, so a shared part is dumped once and nothing nests.
 * Literals have no values.
 */
final class PlanDump {
  private static final Pattern FIELDS_OF_NAMES = Pattern.compile("targetColNameParts|cteId|id");

  private final Map<Object, Integer> positions = new IdentityHashMap<>();
  private final List<Json> nodes = new ArrayList<>();

  private final ColumnNames names = new ColumnNames();

  private PlanDump() {}

  static List<Json> of(Object plan) {
    PlanDump dump = new PlanDump();
    dump.position(plan);
    return dump.nodes;
  }

  private Integer position(Object node) {
    if (node == null)
      return null;
    if (!positions.containsKey(node)) {
      Json json = new Json().put("_", Scala.simpleName(node.getClass()));
      nodes.add(Scala.is(node, "LogicalPlan") ? plan(node, json) : expression(node, json));
      positions.put(node, nodes.size() - 1);
    }
    return positions.get(node);
  }

  private List<Integer> positionsOf(List<Object> list) {
    List<Integer> all = new ArrayList<>();
    list.forEach(node -> all.add(position(node)));
    return all;
  }

  private Json plan(Object plan, Json json) {
    // Definitions come before the plan that refers to them.
    positionsOf(Scala.itemsOf(plan, "cteDefs"));
    json.put("children", positionsOf(Scala.itemsOf(plan, "children")));
    for (String name : Scala.fieldNames(plan)) {
      if (name.equals("children") || Scala.is(plan, "LocalRelation"))
        continue;
      json.put(name, field(name, Scala.get(plan, name)));
    }
    if (Scala.is(plan, "LogicalRDD"))
      json.put("rddId", Scala.get(plan, "rdd", "id"));
    return json.put("output", positionsOf(Scala.itemsOf(plan, "output")));
  }

  private Object field(String name, Object value) {
    if (Scala.is(value, "LogicalPlan") || Scala.is(value, "Expression"))
      return position(value);
    if (Scala.is(value, "StructType"))
      return null;
    if (value instanceof String && name.equals("outputColumnNames"))
      return names.ofWritten((String) value);
    if (!Scala.is(value, "Seq")) {
      return value != null && FIELDS_OF_NAMES.matcher(name).matches() ? value.toString()
                                                                      : Places.dump(value);
    }
    List<Object> items = new ArrayList<>();
    for (Object item : Scala.items(value)) {
      Object dumped = field(name, Scala.opened(item));
      if (dumped != null)
        items.add(dumped);
    }
    return items.isEmpty() ? null : items;
  }

  private Json expression(Object expression, Json json) {
    if (Scala.is(expression, "OuterReference")) {
      return expression(Scala.get(expression, "e"), json.put("_", "AttributeReference"));
    }
    if (Scala.is(expression, "Attribute")) {
      json.put("name", names.ofAttribute(expression));
      json.put("type", Scala.get(expression, "dataType", "catalogString"));
    }
    if (Scala.is(expression, "Alias"))
      names.learn(expression);
    if (Scala.is(expression, "NamedExpression")) {
      json.put("id", Scala.get(expression, "exprId", "id"));
    }
    if (Scala.is(expression, "Cast") || Scala.is(expression, "CastBase")) {
      Object from = Scala.get(expression, "child", "dataType", "catalogString");
      Object to = Scala.get(expression, "dataType", "catalogString");
      json.put("keepsType", from != null && from.equals(to));
    }
    if (Scala.is(expression, "SubqueryExpression")) {
      json.put("plan", position(Scala.get(expression, "plan")));
    }
    json.put("target", field("targetColNameParts", Scala.get(expression, "targetColNameParts")));
    List<Integer> args = positionsOf(argumentsOf(expression));
    return args.isEmpty() ? json : json.put("args", args);
  }

  /** Functions such as nvl have what they will be replaced by as their only child. */
  static List<Object> argumentsOf(Object expression) {
    if (Scala.is(expression, "InheritAnalysisRules"))
      return Scala.itemsOf(expression, "parameters");
    List<Object> before33 = Scala.itemsOf(expression, "exprsReplaced");
    return before33.isEmpty() ? Scala.itemsOf(expression, "children") : before33;
  }
}
