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
  private static final Pattern QUOTED = Pattern.compile("(?s)(`[^`]*+`)|" + RAW_STRING
      + "|'(?:[^'\\\\]++|\\\\.)*+'?|\"(?:[^\"\\\\]++|\\\\.)*+\"?|--[^\n]*|/\\*.*?\\*/");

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
    StringBuffer kept = new StringBuffer();
    Matcher quoted = QUOTED.matcher(sql.toString());
    while (quoted.find()) {
      char first = quoted.group().charAt(0);
      quoted.appendReplacement(kept, first == '`' ? "$1" : first == '-' || first == '/' ? "" : "?");
    }
    return quoted.appendTail(kept).toString();
  }
}
