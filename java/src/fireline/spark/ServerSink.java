package fireline.spark;

import java.io.IOException;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URL;
import java.nio.charset.StandardCharsets;

/** Posts to `fireline serve`. Each request has the start line, so the server may restart. */
final class ServerSink implements Sink {
  private static final int PATIENCE_MILLIS = 3000;

  private final String url;
  private final String token;
  private final String startLine;

  ServerSink(String url, String token, String startLine) {
    this.url = url.replaceAll("/+$", "") + "/api/v1/lineage/spool";
    this.token = token != null ? token : System.getenv("FIRELINE_SERVER_TOKEN");
    this.startLine = startLine;
  }

  @Override
  public void write(String lines) throws IOException {
    if (lines.isEmpty())
      return;
    String array = (startLine + lines).trim().replace('\n', ',');
    int status;
    try {
      status = post("{\"lines\":[" + array + "]}");
    } catch (IOException | RuntimeException e) {
      throw new IOException("cannot reach " + Secrets.ofUrl(url) + ": " + e.getClass().getName());
    }
    if (status != 200)
      throw new IOException(Secrets.ofUrl(url) + " answered " + status);
  }

  private int post(String body) throws IOException {
    HttpURLConnection request = (HttpURLConnection) new URL(url).openConnection();
    request.setConnectTimeout(PATIENCE_MILLIS);
    request.setReadTimeout(PATIENCE_MILLIS);
    request.setInstanceFollowRedirects(false);
    request.setDoOutput(true);
    request.setRequestProperty("Content-Type", "application/json");
    if (token != null)
      request.setRequestProperty("Authorization", "Bearer " + token);
    try (OutputStream output = request.getOutputStream()) {
      output.write(body.getBytes(StandardCharsets.UTF_8));
    }
    if (request.getResponseCode() == 200)
      request.getInputStream().close();
    return request.getResponseCode();
  }
}
