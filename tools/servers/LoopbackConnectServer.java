import java.net.InetSocketAddress;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connect.service.SparkConnectInterceptorRegistry;
import org.apache.spark.sql.connect.service.SparkConnectService;
import org.sparkproject.connect.grpc.netty.NettyServerBuilder;
import py4j.GatewayServer;

/**
 * Serves Spark 3.5's own Connect service on one address. That version's main class listens on every
 * interface, where anyone could run code through it.
 */
public final class LoopbackConnectServer {
  private static final int SPARKS_MESSAGE_LIMIT = 128 << 20;

  public static void main(String[] args) throws Exception {
    SparkConf conf = SparkSession.builder().getOrCreate().sparkContext().getConf();
    if (conf.contains("spark.py4j.gateway.port")) {
      // Lets Python call the libraries in this JVM. It listens on loopback alone.
      new GatewayServer(null, Integer.parseInt(conf.get("spark.py4j.gateway.port"))).start();
    }
    InetSocketAddress address =
        new InetSocketAddress(
            conf.get("spark.connect.grpc.binding.address"),
            Integer.parseInt(conf.get("spark.connect.grpc.binding.port")));
    NettyServerBuilder server =
        NettyServerBuilder.forAddress(address)
            .maxInboundMessageSize(SPARKS_MESSAGE_LIMIT)
            .addService(new SparkConnectService(false));
    SparkConnectInterceptorRegistry.chainInterceptors(server);
    server.build().start().awaitTermination();
  }
}
