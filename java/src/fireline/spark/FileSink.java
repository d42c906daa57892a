package fireline.spark;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** Appends whole lines, so that applications can share a file. */
final class FileSink implements Sink {
  private final Path path;
  private String unwritten;

  FileSink(Path path, String startLine) {
    this.path = path.toAbsolutePath();
    this.unwritten = startLine;
  }

  @Override
  public void write(String lines) throws IOException {
    if (!Files.isDirectory(path.getParent()))
      Files.createDirectories(path.getParent());
    try (OutputStream file = new FileOutputStream(path.toFile(), true)) {
      file.write((unwritten + lines).getBytes(StandardCharsets.UTF_8));
    }
    unwritten = "";
  }
}
