package fireline.spark;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;

/** Feeds a child process, which finishes by itself if the JVM does not wait for it. */
final class ProcessSink implements Sink {
  private final String program;
  private final String startLine;
  private Process child;
  private Thread relay;

  /** With no program, that of the jar, or else the one on the PATH. */
  ProcessSink(String program, String startLine) {
    this.program = program;
    this.startLine = startLine;
  }

  @Override
  public void write(String lines) throws IOException {
    if (child == null) {
      launch();
      lines = startLine + lines;
    }
    try {
      child.getOutputStream().write(lines.getBytes(StandardCharsets.UTF_8));
      child.getOutputStream().flush();
    } catch (IOException e) {
      throw new IOException("the fireline process has ended");
    }
  }

  private void launch() throws IOException {
    ProcessBuilder builder = new ProcessBuilder().redirectErrorStream(true);
    String command = program != null ? program : Bundle.unpack(builder.environment());
    child = builder.command(command, "lineage", "emit", "--for-listener", "-").start();
    // If it shared the job's output, whoever reads that would wait for it too.
    relay = new Thread(() -> {
      new BufferedReader(new InputStreamReader(child.getInputStream(), StandardCharsets.UTF_8))
          .lines()
          .forEach(System.err::println);
    }, "fireline-log");
    relay.setDaemon(true);
    relay.start();
  }

  @Override
  public void close() throws IOException, InterruptedException {
    child.getOutputStream().close();
    relay.join();
  }
}
