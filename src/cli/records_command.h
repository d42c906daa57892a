#pragma once

#include <string>

#include "cli/command.h"
#include "cli/records_flags.h"
#include "cli/source_flags.h"
#include "report/rows/row_writer.h"

namespace fireline::cli {

class RecordsCommand final : public Command {
 public:
  explicit RecordsCommand(CLI::App& program);

  [[nodiscard]] bool IsChosen() const override;
  [[nodiscard]] Result<ExitCode> Run() override;

 private:
  [[nodiscard]] Result<const RecordsVerb*> ChosenVerb() const;
  [[nodiscard]] Result<ExitCode> Answer(const RecordsVerb& verb,
                                        const records::QueryOptions& options,
                                        const RowWriter::Output& print) const;
  [[nodiscard]] Status PrintRows(const RecordsVerb& verb, const records::StoredRecords& stored,
                                 const RowWriter::Output& print) const;
  [[nodiscard]] bool as_json() const { return format_.starts_with("json"); }

  CLI::App* parser_;
  std::string first_word_;  ///< The verb, or SOURCE if there is no verb.
  SourceFlags source_;
  RecordsFlags flags_;
  std::string format_ = "table";
};

}  // namespace fireline::cli
