package fireline.spark;

import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/**
 * The names of one plan's columns, with `?` for the strings in those that Spark made from an
 * expression's text. It marks only some such names, so they are known by holding the strings.
 */
final class ColumnNames {
  private static final int MOST_REMEMBERED = 10_000;
  /** A checkpoint keeps the ids and names of an earlier plan, without their expressions. */
  private static final Map<Object, String> MASKED_EARLIER =
      Collections.synchronizedMap(new LinkedHashMap<Object, String>() {
        private static final long serialVersionUID = 1;

        @Override
        protected boolean removeEldestEntry(Map.Entry<Object, String> eldest) {
          return size() > MOST_REMEMBERED;
        }
      });

  private final Map<Object, Set<String>> stringsById = new HashMap<>();
  private final Map<String, String> masked = new HashMap<>();

  /** Call it before anything that uses the alias is dumped. */
  void learn(Object alias) {
    String name = String.valueOf(Scala.get(alias, "name"));
    // Spark moves a window's operands into aliases of its own, and leaves their text in its name.
    boolean isOfWindow = name.startsWith("_w");
    // In `m['colour'] AS colour` the name is the job's own, but a lone literal's is its value.
    if (!isOfWindow && isOneWord(name) && computes(Scala.get(alias, "child")))
      return;
    Set<String> strings = new HashSet<>();
    addStrings(alias, strings);
    String without = without(strings, name);
    if (isOfWindow)
      stringsById.put(idOf(alias), strings);
    if (without.equals(name))
      return;
    stringsById.put(idOf(alias), strings);
    masked.put(name, without);
    MASKED_EARLIER.put(idOf(alias), without);
  }

  /** A table that is made from a query has its names under other ids. */
  String ofAttribute(Object attribute) {
    String name = String.valueOf(Scala.get(attribute, "name"));
    String earlier = MASKED_EARLIER.get(idOf(attribute));
    if (earlier != null) {
      masked.put(name, earlier);
      return earlier;
    }
    return isOneWord(name) && !stringsById.containsKey(idOf(attribute)) ? name : ofWritten(name);
  }

  String ofWritten(String name) {
    return masked.getOrDefault(name, name);
  }

  private static Object idOf(Object expression) {
    return Scala.get(expression, "exprId", "id");
  }

  private static boolean computes(Object expression) {
    if (Scala.is(expression, "Cast"))
      return computes(Scala.get(expression, "child"));
    return !Scala.is(expression, "Literal") && !Scala.is(expression, "Attribute");
  }

  private void addStrings(Object expression, Set<String> strings) {
    Object value = Scala.is(expression, "Literal") ? Scala.get(expression, "value") : null;
    if (Scala.is(value, "UTF8String") && !value.toString().isEmpty())
      strings.add(value.toString());
    strings.addAll(stringsById.getOrDefault(idOf(expression), Collections.emptySet()));
    for (Object argument : PlanDump.argumentsOf(expression)) addStrings(argument, strings);
  }

  /** All are found before any is masked, since one may lie in another. Parts of words are left. */
  private static String without(Set<String> strings, String name) {
    BitSet hidden = new BitSet();
    for (String string : strings) {
      for (int at = name.indexOf(string); at >= 0; at = name.indexOf(string, at + 1)) {
        if (!isInWord(name, at - 1) && !isInWord(name, at + string.length()))
          hidden.set(at, at + string.length());
      }
    }
    StringBuilder kept = new StringBuilder();
    int at = 0;
    for (int start = hidden.nextSetBit(0); start >= 0; start = hidden.nextSetBit(at)) {
      kept.append(name, at, start).append('?');
      at = hidden.nextClearBit(start);
    }
    return kept.append(name, at, name.length()).toString();
  }

  private static boolean isInWord(String name, int at) {
    return at >= 0 && at < name.length() && Character.isUnicodeIdentifierPart(name.charAt(at));
  }

  private static boolean isOneWord(String name) {
    return name.chars().allMatch(Character::isUnicodeIdentifierPart);
  }
}
