package fireline.spark;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A JSON object that leaves out its nulls. */
final class Json {
  private final Map<String, Object> members = new LinkedHashMap<>();

  Json put(String key, Object value) {
    if (value != null)
      members.put(key, value);
    return this;
  }

  boolean isEmpty() {
    return members.isEmpty();
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder();
    write(this, text);
    return text.toString();
  }

  private static void write(Object value, StringBuilder text) {
    if (value instanceof Json) {
      text.append('{');
      ((Json) value).members.forEach((key, member) -> {
        writeString(key, text);
        write(member, text.append(':'));
        text.append(',');
      });
      close(text, '}');
    } else if (value instanceof List) {
      text.append('[');
      for (Object item : (List<?>) value) {
        write(item, text);
        text.append(',');
      }
      close(text, ']');
    } else if (value == null || value instanceof Boolean || value instanceof Integer
        || value instanceof Long) {
      text.append(value);
    } else {
      writeString(value.toString(), text);
    }
  }

  private static void close(StringBuilder text, char bracket) {
    if (text.charAt(text.length() - 1) == ',')
      text.setLength(text.length() - 1);
    text.append(bracket);
  }

  private static void writeString(String value, StringBuilder text) {
    text.append('"');
    for (char c : value.toCharArray()) {
      if (c < ' ' || c == '"' || c == '\\') {
        text.append(String.format("\\u%04x", (int) c));
      } else {
        text.append(c);
      }
    }
    text.append('"');
  }
}
