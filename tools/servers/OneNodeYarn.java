import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.nodemanager.NodeManager;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;

/**
 * Hadoop's own ResourceManager and one NodeManager in one JVM. MiniYARNCluster would choose their
 * addresses itself, where these keep to the loopback ones of yarn-site.xml.
 */
public final class OneNodeYarn {
  public static void main(String[] args) throws Exception {
    ResourceManager resources = new ResourceManager();
    resources.init(new YarnConfiguration());
    resources.start();
    NodeManager node = new NodeManager();
    node.init(new YarnConfiguration());
    node.start();
    Thread.currentThread().join();
  }
}
