package org.apache.spark.scheduler;

/** These stubs let the listener compile without Spark, and are left out of its jar. */
public abstract class SparkListener {
  public void onApplicationStart(SparkListenerApplicationStart event) {}

  public void onApplicationEnd(SparkListenerApplicationEnd event) {}

  public void onJobStart(SparkListenerJobStart event) {}

  public void onJobEnd(SparkListenerJobEnd event) {}

  public void onOtherEvent(SparkListenerEvent event) {}
}
