#include <array>
#include <chrono>

#include <arrow/util/base64.h>
#include <librdkafka/rdkafka.h>

#include "core/environment.h"
#include "core/error.h"
#include "core/secrets.h"
#include "net/http_client.h"
#include "publish/emit/avro.h"
#include "publish/emit/emitter.h"
#include "publish/emit/kafka_settings.h"

namespace fireline::publish {
namespace {

constexpr std::chrono::seconds kRegistryPatience(10);

class KafkaEmitter final : public Emitter {
 public:
  explicit KafkaEmitter(Settings settings)
      : settings_(std::move(settings)),
        topic_(settings_.Text("kafka.mcp_topic", "MetadataChangeProposal_v1")) {}

  Undelivered Send(std::span<const Json> messages) override {
    std::vector<rd_kafka_resp_err_t> outcomes(messages.size(), RD_KAFKA_RESP_ERR__TIMED_OUT);
    const Status produced = Produce(messages, outcomes);
    // Every message is reported on, at the latest when its time is up.
    if (producer_) rd_kafka_flush(producer_.get(), -1);
    Undelivered left;
    for (std::size_t i = 0; i < messages.size(); ++i) {
      if (outcomes[i] == RD_KAFKA_RESP_ERR_NO_ERROR) continue;
      left.messages.push_back(messages[i]);
      left.reason = produced ? fmt::format("Kafka took no message for {}: {}", topic_,
                                           rd_kafka_err2str(outcomes[i]))
                             : produced.error().message;
    }
    return left;
  }

 private:
  Status Produce(std::span<const Json> messages, std::span<rd_kafka_resp_err_t> outcomes) {
    if (header_.empty()) FIRELINE_TRY(FetchSchema());
    if (!producer_) FIRELINE_TRY(OpenProducer());
    for (std::size_t i = 0; i < messages.size(); ++i) {
      std::string value = header_ + FIRELINE_TRY(EncodeAvro(schema_, messages[i]));
      const std::string key = lineage::TextAt(messages[i], "entityUrn");
      const rd_kafka_resp_err_t refusal = rd_kafka_producev(
          producer_.get(), RD_KAFKA_V_TOPIC(topic_.c_str()), RD_KAFKA_V_KEY(key.data(), key.size()),
          RD_KAFKA_V_VALUE(value.data(), value.size()), RD_KAFKA_V_MSGFLAGS(RD_KAFKA_MSG_F_COPY),
          RD_KAFKA_V_OPAQUE(&outcomes[i]), RD_KAFKA_V_END);
      if (refusal != RD_KAFKA_RESP_ERR_NO_ERROR) outcomes[i] = refusal;
    }
    return {};
  }

  Status FetchSchema() {
    std::string registry = settings_.Text("kafka.schema_registry_url", "http://localhost:8081");
    registry.resize(registry.find_last_not_of('/') + 1);
    HttpRequest request{
        .url = fmt::format("{}/subjects/{}-value/versions/latest", registry, topic_),
        .time_limit = kRegistryPatience};
    if (const auto user = settings_.Find("kafka.schema_registry_config.basic.auth.user.info"))
      request.headers.emplace_back("Authorization", "Basic " + arrow::util::base64_encode(*user));
    if (const auto token = settings_.Find("kafka.schema_registry_config.bearer.auth.token"))
      request.headers.emplace_back("Authorization", "Bearer " + *token);
    const Result<HttpResponse> response =
        HttpClient(kRegistryPatience, FromEnvironment("FIRELINE_CA_FILE")).Send(request, {});
    const std::string place = WithoutCredentials(request.url);
    if (!response) return SourceError("cannot reach {}: {}", place, response.error().message);
    const Json answer = lineage::ParsedOrNull(response->body);
    const std::string schema = lineage::TextAt(answer, "schema");
    if (!CheckJson(schema))
      return SourceError("{} answered {}, with no schema", place, response->status);
    schema_ = ParseJson(schema);
    // Confluent's framing: a zero, and the schema's id in four bytes.
    header_.assign(1, '\0');
    for (const int shift : {24, 16, 8, 0})
      header_ += static_cast<char>(lineage::IntegerAt(answer, "id") >> shift);
    return {};
  }

  Status OpenProducer() {
    std::unique_ptr<rd_kafka_conf_t, decltype(&rd_kafka_conf_destroy)> conf(rd_kafka_conf_new(),
                                                                            rd_kafka_conf_destroy);
    std::array<char, 512> reason{};
    for (const auto& [name, value] : ProducerSettings(settings_)) {
      // The library's own reason may quote the value.
      if (rd_kafka_conf_set(conf.get(), name.c_str(), value.c_str(), reason.data(),
                            reason.size()) != RD_KAFKA_CONF_OK)
        return UsageError("librdkafka does not take the producer's setting {}", name);
    }
    rd_kafka_conf_set_log_cb(conf.get(), nullptr);
    rd_kafka_conf_set_dr_msg_cb(
        conf.get(), [](rd_kafka_t*, const rd_kafka_message_t* message, void*) {
          *static_cast<rd_kafka_resp_err_t*>(message->_private) = message->err;
        });
    producer_.reset(rd_kafka_new(RD_KAFKA_PRODUCER, conf.get(), reason.data(), reason.size()));
    if (!producer_) return UsageError("cannot make a Kafka producer: {}", reason.data());
    std::ignore = conf.release();  // The producer has it now.
    return {};
  }

  Settings settings_;
  std::string topic_;
  Json schema_;
  std::string header_;
  std::unique_ptr<rd_kafka_t, decltype(&rd_kafka_destroy)> producer_{nullptr, rd_kafka_destroy};
};

}  // namespace

std::unique_ptr<Emitter> MakeKafkaEmitter(const Settings& settings) {
  return std::make_unique<KafkaEmitter>(settings);
}

}  // namespace fireline::publish
