package fireline.spark;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads Spark's objects by name, so that one jar fits every version of Spark and Scala. */
final class Scala {
  private static final class Shape {
    final Map<String, Method> getters = new HashMap<>();
    final Set<String> kinds = new LinkedHashSet<>();
    final List<String> parameters = new ArrayList<>();

    Shape(Class<?> type) {
      for (Method method : type.getMethods()) {
        if (method.getParameterCount() == 0)
          getters.put(method.getName(), method);
      }
      addKinds(type);
      // A case class's own constructor has every field, and the others have fewer.
      for (Constructor<?> constructor : type.getConstructors()) {
        if (constructor.getParameterCount() <= parameters.size())
          continue;
        parameters.clear();
        Arrays.stream(constructor.getParameters()).forEach(each -> parameters.add(each.getName()));
      }
    }

    private void addKinds(Class<?> type) {
      if (type == null || !kinds.add(simpleName(type)))
        return;
      addKinds(type.getSuperclass());
      Arrays.stream(type.getInterfaces()).forEach(this::addKinds);
    }
  }

  private static final ClassValue<Shape> SHAPES = new ClassValue<Shape>() {
    @Override
    protected Shape computeValue(Class<?> type) {
      return new Shape(type);
    }
  };

  private Scala() {}

  /** Java 8's own getSimpleName throws on some of Scala's classes. */
  static String simpleName(Class<?> type) {
    return type.getName().substring(type.getName().lastIndexOf('.') + 1);
  }

  /** The simple names of the object's class, and of all that it inherits from. */
  static Set<String> kinds(Object object) {
    return object == null ? Collections.emptySet() : SHAPES.get(object.getClass()).kinds;
  }

  static boolean is(Object object, String kind) {
    return kinds(object).contains(kind);
  }

  /** Follows getters, and opens options. Null if one is missing or throws. */
  static Object get(Object object, String... getters) {
    for (String name : getters) {
      object = call(object, name);
    }
    return object;
  }

  private static Object call(Object object, String name) {
    Method getter = object == null ? null : SHAPES.get(object.getClass()).getters.get(name);
    try {
      if (getter == null)
        return null;
      if (!Modifier.isPublic(getter.getDeclaringClass().getModifiers()))
        getter.setAccessible(true);
      return opened(getter.invoke(object));
    } catch (ReflectiveOperationException | RuntimeException e) {
      return null;
    }
  }

  /** A Scala `object`. */
  static Object singleton(String name) {
    try {
      return Class.forName(name + "$").getField("MODULE$").get(null);
    } catch (ReflectiveOperationException e) {
      return null;
    }
  }

  static Object callWith(Object object, String name, Class<?> type, Object argument) {
    try {
      return opened(object.getClass().getMethod(name, type).invoke(object, argument));
    } catch (ReflectiveOperationException | RuntimeException e) {
      return null;
    }
  }

  static Object opened(Object value) {
    return is(value, "Option") ? (is(value, "Some") ? call(value, "get") : null) : value;
  }

  /** Null unless the object is a collection. A map's items are pairs. */
  static List<Object> items(Object collection) {
    if (collection instanceof Object[])
      return Arrays.asList((Object[]) collection);
    List<Object> items = new ArrayList<>();
    if (collection instanceof Map) {
      items.addAll(((Map<?, ?>) collection).entrySet());
    } else if (collection instanceof Iterable) {
      ((Iterable<?>) collection).forEach(items::add);
    } else if (is(collection, "Iterable")) {
      Object iterator = call(collection, "iterator");
      while (Boolean.TRUE.equals(call(iterator, "hasNext"))) items.add(call(iterator, "next"));
    } else {
      return null;
    }
    return items;
  }

  static List<Object> itemsOf(Object object, String... getters) {
    List<Object> items = items(get(object, getters));
    return items == null ? Collections.emptyList() : items;
  }

  /** A Java or Scala map, or an array of pairs. */
  static Map<String, Object> entries(Object map) {
    Map<String, Object> entries = new LinkedHashMap<>();
    for (Object pair : itemsOf(map)) {
      if (pair instanceof Map.Entry) {
        Map.Entry<?, ?> entry = (Map.Entry<?, ?>) pair;
        entries.put(String.valueOf(entry.getKey()), entry.getValue());
      } else {
        entries.put(String.valueOf(call(pair, "_1")), call(pair, "_2"));
      }
    }
    return entries;
  }

  /** The names of a case class's fields. */
  static List<String> fieldNames(Object product) {
    return SHAPES.get(product.getClass()).parameters;
  }

  /** What a closure has captured, or an object keeps to itself. */
  static List<Object> privateValues(Object object) {
    List<Object> values = new ArrayList<>();
    for (Field field : object.getClass().getDeclaredFields()) {
      try {
        field.setAccessible(true);
        values.add(field.get(object));
      } catch (ReflectiveOperationException | RuntimeException e) {
        values.add(null);
      }
    }
    return values;
  }
}
