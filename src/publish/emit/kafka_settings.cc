#include "publish/emit/kafka_settings.h"

#include "core/regex.h"

namespace fireline::publish {

lineage::Settings::Values ProducerSettings(const lineage::Settings& settings) {
  // The Java client's partitioner, so that an entity's proposals stay in one partition.
  lineage::Settings::Values producer = {
      {"bootstrap.servers", settings.Text("kafka.bootstrap", "localhost:9092")},
      {"partitioner", "murmur2_random"},
      {"message.timeout.ms", "10000"},
      {"max.in.flight", "1"},
      {"ssl.ca.location", "probe"},
      {"queue.buffering.max.messages", "0"}};
  for (const auto& [name, value] : settings.Below("kafka.producer_config.")) {
    if (name == "sasl.jaas.config") {
      for (const std::string part : {"username", "password"}) {
        const auto match = Regex::Compile(part + R"(\s*=\s*(["'])(.*?)\1)")->Find(value);
        if (match && *match) producer["sasl." + part] = (*match)->Group(2);
      }
    } else if (name == "max.request.size") {
      producer["message.max.bytes"] = value;
    } else if (name == "delivery.timeout.ms") {
      producer["message.timeout.ms"] = value;
    } else if (!name.ends_with(".serializer") && name != "buffer.memory" &&
               name != "max.block.ms") {
      producer[name] = value;
    }
  }
  return producer;
}

}  // namespace fireline::publish
