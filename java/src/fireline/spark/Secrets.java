package fireline.spark;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps what may be a secret from leaving the JVM. */
final class Secrets {
  private static final Pattern SETTING =
      Pattern.compile("(?i)token|secret|password|credential|[._]key$|apikey|jaas|user\\.info|\\."
          + "pem$|\\.headers\\.");
  private static final Pattern USER_AND_PASSWORD = Pattern.compile("(?<=//)[^/:@]*:(?!\\d+/).*@");
  private static final Pattern ORACLES_USER = Pattern.compile("(?<=:)[^/:@]+/.*(?=@)");
  private static final Pattern DATABASE = Pattern.compile("(?i);(?!database(name)?=)[^;]*");
  /** A backslash escapes nothing in one of these, so it can come just before the closing quote. */
  private static final String RAW_STRING = "(?<!\\w)[rR](?:'[^']*+'?|\"[^\"]*+\"?)";
  private static final Pattern QUOTED = Pattern.compile("(?s)`[^`]*+`|" + RAW_STRING
      + "|'(?:[^'\\\\]++|\\\\.)*+'?|\"(?:[^\"\\\\]++|\\\\.)*+\"?|--[^\n]*|/\\*");
  private static final Pattern COMMENT_EDGE = Pattern.compile("/\\*(?!\\+)|\\*/");

  private Secrets() {}

  static boolean isSecretSetting(String name) {
    return SETTING.matcher(name).find();
  }

  /** A path keeps its `container@host`, and loses a `key:secret@`. */
  static String ofPath(String path) {
    return USER_AND_PASSWORD.matcher(path).replaceFirst("");
  }

  /** Only where the server is, and which of its databases is meant. */
  static String ofUrl(String url) {
    String bare = DATABASE.matcher(url.split("[?(]|:(?=\\w+=)", 2)[0]).replaceAll("");
    return url.startsWith("jdbc:oracle") ? ORACLES_USER.matcher(bare).replaceFirst("")
                                         : ofPath(bare);
  }

  /** Without comments, and with `?` for each string. */
  static String ofSql(Object sql) {
    if (sql == null)
      return null;
    String text = sql.toString();
    StringBuilder kept = new StringBuilder();
    Matcher quoted = QUOTED.matcher(text);
    int at = 0;
    while (quoted.find(at)) {
      char first = quoted.group().charAt(0);
      kept.append(text, at, quoted.start());
      kept.append(first == '`' ? quoted.group() : first == '-' || first == '/' ? "" : "?");
      at = first == '/' ? endOfComment(text, quoted.end()) : quoted.end();
    }
    return kept.append(text, at, text.length()).toString();
  }

  /**
   * The same for another database, to which double quotes make a name. Whether a backslash escapes
   * a quote there is not known, so what follows such a pair is dropped.
   */
  static String ofForeignSql(String sql) {
    return ofSql(sql.split("\\\\'", 2)[0].replace('"', '`'));
  }

  /** Spark's comments nest. */
  private static int endOfComment(String text, int start) {
    Matcher edge = COMMENT_EDGE.matcher(text).region(start, text.length());
    for (int depth = 1; edge.find();) {
      depth += edge.group().equals("/*") ? 1 : -1;
      if (depth == 0)
        return edge.end();
    }
    return text.length();
  }
}
