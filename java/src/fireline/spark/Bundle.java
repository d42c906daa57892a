package fireline.spark;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.Scanner;

/** The program and its libraries, in the build of the jar that carries them. */
final class Bundle {
  private static final String RESOURCES = "/fireline/linux-64/";

  private Bundle() {}

  /** Gives the command, and adds what it needs to its environment. */
  static String unpack(Map<String, String> environment) throws IOException {
    InputStream index = Bundle.class.getResourceAsStream(RESOURCES + "index");
    boolean fits = System.getProperty("os.name").equals("Linux")
        && System.getProperty("os.arch").equals("amd64");
    if (index == null || !fits)
      return "fireline";
    Path folder;
    // A digest of the files, and then their names.
    try (Scanner words = new Scanner(index, StandardCharsets.UTF_8.name())) {
      folder =
          unpackOnce("fireline-" + System.getProperty("user.name") + "-" + words.next(), words);
    }
    environment.put("LD_LIBRARY_PATH", folder.toString());
    return folder.resolve("fireline").toString();
  }

  private static Path unpackOnce(String name, Scanner files) throws IOException {
    Path fresh = Files.createTempDirectory("fireline-");
    Path shared = fresh.resolveSibling(name);
    // Anyone can make a folder of that name, so only our own is trusted.
    if (Files.isDirectory(shared, LinkOption.NOFOLLOW_LINKS)
        && Files.getOwner(shared).equals(Files.getOwner(fresh))) {
      Files.delete(fresh);
      return shared;
    }
    while (files.hasNext()) {
      Path file = fresh.resolve(files.next());
      try (InputStream content = Bundle.class.getResourceAsStream(RESOURCES + file.getFileName())) {
        Files.copy(content, file);
      }
      file.toFile().setExecutable(true);
    }
    try {
      return Files.move(fresh, shared, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      return fresh;
    }
  }
}
