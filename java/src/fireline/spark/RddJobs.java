package fireline.spark;

import java.util.ArrayList;
import java.util.List;

/** The files of a job that no SQL execution owns. */
final class RddJobs {
  private static final String OUTPUT_FOLDER = "mapreduce.output.fileoutputformat.outputdir";
  private static final int CLOSURE_DEPTH = 4;

  private RddJobs() {}

  /** Spark names an RDD that reads files after their paths. */
  static List<Json> rddsOf(Object jobStart) {
    List<Json> rdds = new ArrayList<>();
    for (Object stage : Scala.itemsOf(jobStart, "stageInfos")) {
      for (Object rdd : Scala.itemsOf(stage, "rddInfos")) {
        Object scope = Scala.get(rdd, "scope", "name");
        if (!String.valueOf(scope).matches("\\w+Files?|binaryRecords"))
          continue;
        String name = Secrets.ofPath(String.valueOf(Scala.get(rdd, "name")));
        rdds.add(new Json().put("scope", scope).put("name", name));
      }
    }
    return rdds;
  }

  /** What the job's tasks run, which the scheduler forgets as soon as the job ends. */
  static Object taskFunctionOf(Object jobId) {
    Object jobs = Scala.get(Scala.singleton("org.apache.spark.SparkContext"), "getActive",
        "dagScheduler", "jobIdToActiveJob");
    return Scala.get(Scala.callWith(jobs, "get", Object.class, jobId), "finalStage", "func");
  }

  /** No event has the folder that a job saves to, but its tasks carry a Hadoop configuration. */
  static String outputOf(Object taskFunction) {
    return taskFunction == null ? null : outputWithin(taskFunction, CLOSURE_DEPTH);
  }

  private static String outputWithin(Object holder, int depth) {
    if (Scala.is(holder, "SerializableJobConf") || Scala.is(holder, "SerializableConfiguration")) {
      Object folder =
          Scala.callWith(Scala.get(holder, "value"), "get", String.class, OUTPUT_FOLDER);
      return folder == null ? null : Secrets.ofPath(folder.toString());
    }
    if (depth == 0 || holder == null
        || !holder.getClass().getName().startsWith("org.apache.spark")) {
      return null;
    }
    for (Object value : Scala.privateValues(holder)) {
      String folder = outputWithin(value, depth - 1);
      if (folder != null)
        return folder;
    }
    return null;
  }
}
