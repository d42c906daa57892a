package fireline.spark;

import java.io.IOException;

/** Where the spool's lines go. The first write opens it, and may be empty. */
interface Sink {
  void write(String lines) throws IOException;

  default void close() throws IOException, InterruptedException {}
}
