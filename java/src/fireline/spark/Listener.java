package fireline.spark;

import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.spark.SparkConf;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerApplicationEnd;
import org.apache.spark.scheduler.SparkListenerApplicationStart;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerJobEnd;
import org.apache.spark.scheduler.SparkListenerJobStart;

/**
 * Name this class in {@code spark.extraListeners}. On Spark's thread it only pairs each start with
 * its end; a thread of its own dumps them for Fireline.
 */
public final class Listener extends SparkListener {
  private static final int MOST_OPEN = 10_000;

  private final Events events;
  private final Courier courier;
  private final Map<Object, Object> executions = boundedMap();
  private final Map<Object, Object> firstJobs = boundedMap();
  private final Map<Object, Object[]> rddJobs = boundedMap();

  public Listener(SparkConf conf) {
    Map<String, Object> settings = Scala.entries(Scala.get(conf, "getAll"));
    events = new Events(conf, settings);
    courier = new Courier(settings);
  }

  /** Spark drops events when it is busy, so some starts never get their end. */
  private static <T> Map<Object, T> boundedMap() {
    return new LinkedHashMap<Object, T>() {
      @Override
      protected boolean removeEldestEntry(Map.Entry<Object, T> eldest) {
        return size() > MOST_OPEN;
      }
    };
  }

  @Override
  public void onApplicationStart(SparkListenerApplicationStart event) {
    courier.start(withSecrets -> events.applicationStart(event, withSecrets));
  }

  @Override
  public void onApplicationEnd(SparkListenerApplicationEnd event) {
    courier.finish(events.applicationEnd(event));
  }

  @Override
  public void onJobStart(SparkListenerJobStart event) {
    String execution = Events.property(event, "spark.sql.execution.id");
    Object id = Scala.get(event, "jobId");
    if (execution == null) {
      rddJobs.put(id, new Object[] {event, RddJobs.taskFunctionOf(id)});
    } else if (executions.containsKey(execution)) {
      firstJobs.putIfAbsent(execution, event);
    }
  }

  @Override
  public void onJobEnd(SparkListenerJobEnd event) {
    Object[] start = rddJobs.remove(Scala.get(event, "jobId"));
    if (start != null)
      courier.offer(() -> events.rddJob(start[0], start[1], event));
  }

  @Override
  public void onOtherEvent(SparkListenerEvent event) {
    if (Scala.is(event, "SparkListenerSQLExecutionStart")) {
      executions.put(String.valueOf(Scala.get(event, "executionId")), event);
    } else if (Scala.is(event, "SparkListenerSQLExecutionEnd")) {
      String id = String.valueOf(Scala.get(event, "executionId"));
      Object start = executions.remove(id);
      Object firstJob = firstJobs.remove(id);
      courier.offer(() -> events.execution(start, firstJob, event));
    }
  }
}
