#include "cli/lineage_emit.h"

#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "cli/conf_flags.h"
#include "cli/connection_flags.h"
#include "cli/output.h"
#include "core/error.h"
#include "core/text.h"
#include "lineage/spool_reader.h"
#include "publish/outbox_file.h"
#include "publish/publisher.h"
#include "store/run_store.h"

namespace fireline::cli {
namespace {

/// From spools to the store, the emitters and standard output.
class Emission {
 public:
  explicit Emission(const EmitOptions& options)
      : store_name_(options.store),
        publisher_(PublisherOptionsOf(options)),
        reader_(options.settings, publisher_) {}

  lineage::SpoolReader& reader() { return reader_; }

  Status Deliver() {
    const Status stored = Store(publisher_.TakeWrites());
    FIRELINE_TRY(WriteStandardOutput(publisher_.TakePrinted()));
    FIRELINE_TRY(publisher_.Flush());
    return stored;
  }

 private:
  static publish::PublisherOptions PublisherOptionsOf(const EmitOptions& options) {
    using enum publish::PublisherOptions::Otherwise;
    const auto by_hand = options.store.empty() ? kPrint : kNothing;
    return {.only = options.format,
            .otherwise = options.for_listener ? kLocalDataHub : by_hand,
            .logs_proposals = options.for_listener || options.settings.Find("log.mcps"),
            .outbox = publish::OutboxOf(options.settings),
            .log = Note};
  }

  Status Store(std::span<const StoredWrite> writes) {
    if (store_name_.empty() || writes.empty()) return {};
    if (!store_)
      store_ = FIRELINE_TRY(OpenRunStore(store_name_, StoreAccess::kCreate,
                                         FIRELINE_TRY(StoreConnection(store_name_))));
    return store_->SaveLineage(writes);
  }

  std::string store_name_;
  std::unique_ptr<RunStore> store_;
  publish::Publisher publisher_;
  lineage::SpoolReader reader_;
};

/// Hands on each piece of standard input as it comes.
Status ReadStandardInput(const std::function<Status(std::string_view)>& take) {
  std::vector<char> block(1 << 20);
  for (ssize_t size = 0; (size = read(STDIN_FILENO, block.data(), block.size())) > 0;)
    FIRELINE_TRY(take({block.data(), static_cast<std::size_t>(size)}));
  return {};
}

/// Its settings come in the first line. It lives on until its input ends, whatever happens to the
/// job.
Result<ExitCode> ServeListener(EmitOptions options) {
  for (const int number : {SIGINT, SIGHUP, SIGPIPE}) std::signal(number, SIG_IGN);
  std::optional<Emission> emission;
  std::string opening;
  const auto take = [&](std::string_view text) -> Status {
    if (!emission) {
      if (!opening.append(text).contains('\n')) return {};
      text = opening;
      const auto start = Json::parse(text.substr(0, text.find('\n')), nullptr, false);
      const Json& conf = MemberOf(start, "conf");
      options.store = lineage::TextAt(conf, "spark.fireline.store");
      options.settings.Set("spark.fireline.outbox", lineage::TextAt(conf, "spark.fireline.outbox"));
      emission.emplace(options);
    }
    FIRELINE_TRY(emission->reader().ReadText(text));
    if (const Status delivered = emission->Deliver(); !delivered) Note(delivered.error().message);
    return {};
  };
  FIRELINE_TRY(ReadStandardInput(take));
  if (!emission) return kPassed;
  emission->reader().Finish();
  FIRELINE_TRY(emission->Deliver());
  return kPassed;
}

/// A spool that a listener left when its child or its server had gone. It stays until it is whole.
Status ResendSpool(const std::filesystem::path& spool, const EmitOptions& options) {
  Emission emission(options);
  FIRELINE_TRY(emission.reader().ReadPath(spool));
  const bool has_ended = emission.reader().open_applications() == 0;
  emission.reader().Finish();
  FIRELINE_TRY(emission.Deliver());
  if (std::error_code stays; has_ended) remove(spool, stays);
  return {};
}

}  // namespace

Result<ExitCode> EmitLineage(const EmitOptions& options) {
  if (options.for_listener) return ServeListener(options);
  Emission emission(options);
  lineage::SpoolReader& reader = emission.reader();
  for (const std::string& path : options.paths) {
    if (path == "-") {
      FIRELINE_TRY(ReadStandardInput([&](std::string_view text) { return reader.ReadText(text); }));
      reader.EndText("standard input");
    } else {
      FIRELINE_TRY(reader.ReadPath(path));
    }
    if (!reader.saw_application()) return SourceError("{} holds no Spark application", path);
  }
  reader.Finish();
  FIRELINE_TRY(emission.Deliver());
  return kPassed;
}

Result<ExitCode> ResendLineage(const EmitOptions& options) {
  const std::filesystem::path outbox = publish::OutboxOf(options.settings);
  std::error_code absent;
  std::vector<std::filesystem::path> files(std::from_range,
                                           std::filesystem::directory_iterator(outbox, absent));
  std::ranges::sort(files);
  publish::Dispatcher dispatcher(outbox);
  std::int64_t messages = 0;
  std::int64_t spools = 0;
  ExitCode code = kPassed;
  for (const std::filesystem::path& file : files) {
    Status sent;
    if (file.extension() == publish::OutboxFile::kEnding)
      sent = dispatcher.Resend(file, options.settings).transform([&](auto count) {
        messages += count;
      });
    if (file.extension() == ".spool")
      sent = ResendSpool(file, options).transform([&] { ++spools; });
    if (!sent) code = ReportFatal(sent.error(), false);
  }
  Note(fmt::format("sent {} and {}", Counted(messages, "message"), Counted(spools, "spool")));
  return code;
}

}  // namespace fireline::cli
