// Reads a spool or an event log, and makes the messages of its lineage. It sends none.

#include <tuple>

#include "lineage/graph/stored_writes.h"
#include "lineage/spool_reader.h"
#include "publish/datahub/data_job.h"
#include "publish/openlineage.h"
#include "target.h"

namespace fireline {
namespace {

class MessageMaker final : public lineage::Consumer {
 public:
  void OnExecution(const lineage::Application& application,
                   const lineage::Execution& execution) override {
    publish::DataJob job;
    job.Add(execution);
    for (const auto& message : publish::ProposalsOf(application, job))
      std::ignore = lineage::Dumped(message);
    for (const auto& message : publish::OpenLineageEvents(application, execution))
      std::ignore = lineage::Dumped(message);
    std::ignore = WritesOf(application, execution);
  }
  void OnLast(const lineage::Application& /*application*/) override {}
  void Warn(const std::string& /*warning*/) override {}
};

}  // namespace

void Fuzz(std::string_view input) {
  MessageMaker maker;
  lineage::SpoolReader reader({}, maker);
  if (reader.ReadText(input)) reader.EndText("spool");
  reader.Finish();
}

}  // namespace fireline
