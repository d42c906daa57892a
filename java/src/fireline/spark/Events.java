package fireline.spark;

import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import org.apache.spark.SparkConf;

/** Makes the spool's lines of Spark's events. docs/lineage.md has their format. */
final class Events {
  private static final int SPOOL_VERSION = 1;
  private static final String KEPT_SETTINGS =
      "spark\\.(datahub|fireline|openlineage)\\..*|spark\\.master"
      + "|spark\\.hadoop\\.hive\\.metastore\\.client\\.factory\\.class";

  private final String run = UUID.randomUUID().toString();
  private final SparkConf sparkConf;
  private final Map<String, Object> settings;

  Events(SparkConf sparkConf, Map<String, Object> settings) {
    this.sparkConf = sparkConf;
    this.settings = settings;
  }

  private Json line(String event, Object time) {
    return new Json()
        .put("spool", SPOOL_VERSION)
        .put("event", event)
        .put("run", run)
        .put("time", time);
  }

  /** Only a child process, which stores none of them, gets the secrets. */
  String applicationStart(Object event, boolean withSecrets) {
    Json conf = new Json();
    settings.forEach((name, value) -> {
      if (!name.matches(KEPT_SETTINGS))
        return;
      String text = String.valueOf(value);
      if (withSecrets) {
        conf.put(name, text);
      } else if (!Secrets.isSecretSetting(name)) {
        conf.put(name, Secrets.ofPath(text.startsWith("http") ? text.split("\\?")[0] : text));
      }
    });
    return line("start", Scala.get(event, "time"))
        .put("name", Scala.get(event, "appName"))
        .put("appId", Scala.get(event, "appId"))
        .put("attemptId", Scala.get(event, "appAttemptId"))
        .put("user", Scala.get(event, "sparkUser"))
        .put(
            "sparkVersion", Scala.get(Scala.singleton("org.apache.spark.package"), "SPARK_VERSION"))
        .put("folder", workingFolder())
        .put("conf", conf)
        .toString();
  }

  /** What Hadoop resolves a path without a scheme against. */
  private String workingFolder() {
    Object hadoop = Scala.callWith(Scala.singleton("org.apache.spark.deploy.SparkHadoopUtil"),
        "newConfiguration", SparkConf.class, sparkConf);
    Object files = Scala.callWith(hadoop, "get", String.class, "fs.defaultFS");
    return files == null || files.toString().startsWith("file:")
        ? "file:" + System.getProperty("user.dir")
        : Secrets.ofPath(files.toString()).replaceAll("/$", "") + "/user/"
            + System.getProperty("user.name");
  }

  String applicationEnd(Object event) {
    return line("end", Scala.get(event, "time")).toString();
  }

  /** Null if the execution has no plan, or only hands over a command's result. */
  String execution(Object start, Object firstJob, Object end) {
    Object plan = Scala.get(end, "qe", "analyzed");
    Object physical = Scala.get(start, "sparkPlanInfo");
    String node = String.valueOf(Scala.get(physical, "nodeName"));
    if (plan == null || node.equals("CommandResult"))
      return null;
    if (node.startsWith("WholeStageCodegen")) {
      node = String.valueOf(Scala.get(Scala.itemsOf(physical, "children").get(0), "nodeName"));
    }
    return line("execution", Scala.get(end, "time"))
        .put("id", Scala.get(end, "executionId"))
        .put("root", Scala.get(start, "rootExecutionId"))
        .put("started", Scala.get(start, "time"))
        .put("failed", Scala.get(end, "executionFailure") != null)
        .put("action", Scala.get(end, "executionName"))
        .put("node", node)
        .put("sql", Secrets.ofSql(Scala.get(end, "qe", "logical", "origin", "sqlText")))
        .put("job", firstJob == null ? null : jobProperties(firstJob))
        .put("plan", PlanDump.of(plan))
        .toString();
  }

  /** Null if the job touches no file. */
  String rddJob(Object start, Object taskFunction, Object end) {
    String output = RddJobs.outputOf(taskFunction);
    if (output == null && RddJobs.rddsOf(start).isEmpty())
      return null;
    return line("rdd", Scala.get(end, "time"))
        .put("id", Scala.get(end, "jobId"))
        .put("started", Scala.get(start, "time"))
        .put("failed", Scala.is(Scala.get(end, "jobResult"), "JobFailed"))
        .put("job", jobProperties(start))
        .put("rdds", RddJobs.rddsOf(start))
        .put("output", output)
        .toString();
  }

  static String property(Object jobStart, String name) {
    Object properties = Scala.get(jobStart, "properties");
    return properties == null ? null : ((Properties) properties).getProperty(name);
  }

  private static Json jobProperties(Object jobStart) {
    return new Json()
        .put("jobId", String.valueOf(Scala.get(jobStart, "jobId")))
        .put("jobDescription", Secrets.ofSql(property(jobStart, "spark.job.description")))
        .put("jobGroup", property(jobStart, "spark.jobGroup.id"))
        .put("jobCallSite", Secrets.ofSql(property(jobStart, "callSite.short")));
  }
}
