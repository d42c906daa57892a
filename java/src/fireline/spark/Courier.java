package fireline.spark;

import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;

/** The thread that dumps events and hands them on. Nothing that it meets reaches the job. */
final class Courier {
  private static final int QUEUE_SIZE = 1000;
  private static final int BATCH_CHARACTERS = 1 << 20;
  private static final long DEFAULT_EXIT_WAIT_SECONDS = 5;
  private static final long UNPACKING_SECONDS = 20;
  /** The dump follows a plan by recursion. */
  private static final long STACK_BYTES = 256L << 20;

  private final Map<String, Object> settings;
  private final BlockingQueue<Supplier<String>> queue = new ArrayBlockingQueue<>(QUEUE_SIZE);
  private final AtomicInteger dropped = new AtomicInteger();
  private final List<Sink> sinks = new ArrayList<>();
  private final CountDownLatch opened = new CountDownLatch(1);
  private volatile String lastLine;
  private Thread thread;
  private String storableStart;

  Courier(Map<String, Object> settings) {
    this.settings = settings;
  }

  static void warn(String message) {
    System.err.println("fireline: " + message);
  }

  /** Takes the maker of the first line, with or without secrets. */
  void start(Function<Boolean, String> startLine) {
    thread = new Thread(null, () -> run(startLine), "fireline-lineage", STACK_BYTES);
    thread.setDaemon(true);
    thread.start();
  }

  void offer(Supplier<String> line) {
    if (!queue.offer(line))
      dropped.incrementAndGet();
  }

  void finish(String endLine) {
    lastLine = endLine;
    queue.offer(() -> null);
    if (dropped.get() > 0)
      warn("the queue was full, so " + dropped + " executions have no lineage");
    String wait = setting("exit_wait");
    long seconds =
        wait != null && wait.matches("\\d{1,6}") ? Long.parseLong(wait) : DEFAULT_EXIT_WAIT_SECONDS;
    try {
      // A short job can end while the program is still being unpacked.
      opened.await(UNPACKING_SECONDS, TimeUnit.SECONDS);
      TimeUnit.SECONDS.timedJoin(thread, seconds);
      if (thread.isAlive())
        warn("lineage is not delivered after " + seconds + " s, and the job goes on");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private String setting(String name) {
    return (String) settings.get("spark.fireline." + name);
  }

  private void run(Function<Boolean, String> startLine) {
    try {
      storableStart = startLine.apply(false) + '\n';
      String spool = setting("spool");
      String url = setting("url");
      String program = setting("bin");
      if (spool != null)
        sinks.add(new FileSink(Paths.get(spool), storableStart));
      if (url != null)
        sinks.add(new ServerSink(url, setting("token"), storableStart));
      if (program != null || sinks.isEmpty()) {
        sinks.add(new ProcessSink(program, startLine.apply(true) + '\n'));
      }
      deliver("");
      opened.countDown();
      while (lastLine == null || !queue.isEmpty()) deliver(nextBatch());
      deliver(lastLine + '\n');
      for (Sink sink : sinks) sink.close();
    } catch (Throwable e) {
      warn("lineage has stopped: " + e);
      opened.countDown();
    }
  }

  private String nextBatch() throws InterruptedException {
    StringBuilder batch = new StringBuilder();
    for (Supplier<String> next = queue.take(); next != null;
        next = batch.length() < BATCH_CHARACTERS ? queue.poll() : null) {
      try {
        String line = next.get();
        if (line != null)
          batch.append(line).append('\n');
      } catch (RuntimeException | LinkageError | StackOverflowError e) {
        warn("a plan could not be read: " + e.getClass().getName());
      }
    }
    return batch.toString();
  }

  /** A sink that fails gives way to a spool in the outbox, which `lineage resend` takes up. */
  private void deliver(String lines) throws IOException {
    for (int i = 0; i < sinks.size(); i++) {
      try {
        sinks.get(i).write(lines);
      } catch (IOException e) {
        Path kept = outbox().resolve(UUID.randomUUID() + ".spool");
        warn(e.getMessage() + "; lineage now goes to " + kept);
        sinks.set(i, new FileSink(kept, storableStart));
        sinks.get(i).write(lines);
      }
    }
  }

  private Path outbox() {
    String folder =
        setting("outbox") != null ? setting("outbox") : System.getenv("FIRELINE_OUTBOX");
    String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
    return folder != null ? Paths.get(folder) : Paths.get(home, ".fireline", "outbox");
  }
}
