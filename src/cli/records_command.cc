#include <algorithm>
#include <filesystem>
#include <string>

#include <CLI/CLI.hpp>

#include "cli/commands.h"
#include "cli/flag_values.h"
#include "cli/records_flags.h"
#include "cli/result_pipe.h"
#include "cli/source_flags.h"
#include "core/text.h"
#include "report/json_writer.h"
#include "report/records_report.h"
#include "report/rows/row_writer.h"

namespace fireline::cli {
namespace {

constexpr std::int64_t kTopProblems = 10;

constexpr const char* kRecordsExamples = R"(
Examples:
  fireline records out/records
  fireline records error-detail-counts out/records --class com.example --limit 5
  fireline records inputs out/records --format text > retry.jsonl
  fireline records data s3a://lake/events --engine sc://spark:15002 --to s3a://lake/clean
  fireline records check out/records --min-inputs 1000 --max-error-rate 0.01 --max-skipped-rate 0)";

std::string RecordsFooter() {
  std::string footer = "Verbs:\n";
  for (const RecordsVerb& verb : RecordsVerbs())
    footer += fmt::format("  {:<29}{}\n", verb.name, verb.summary);
  return footer + kRecordsExamples;
}

Result<std::string> ProblemsTable(const records::StoredRecords& stored) {
  ResultRows problems;
  const auto keep = [&](std::span<const Value> row) -> Result<bool> {
    problems.emplace_back(row.begin(), row.end());
    return true;
  };
  records::Answer answer({[](auto) { return Status{}; }, keep}, std::nullopt);
  FIRELINE_TRY(ListProblems(stored, answer));
  const records::QueryOptions& options = stored.options();
  return RenderProblems(options.source.empty() ? options.query : options.source,
                        stored.is_exploded()
                            ? std::nullopt
                            : std::optional(FIRELINE_TRY(CountRecords(stored, false))),
                        problems, options.limit.value_or(kTopProblems), WantsColour(stdout));
}

/// The one column of text as it is, a line for each row.
ResultSink TextLines(const RowWriter::Output& print) {
  return {[](std::span<const ResultColumn> columns) -> Status {
            if (columns.size() == 1 &&
                (columns[0].type == TypeId::kString || columns[0].type == TypeId::kBinary))
              return {};
            return UsageError("--format text is for one column of text, such as a file's lines");
          },
          [&print](std::span<const Value> row) {
            return print((row[0].is_null() ? "" : row[0].string()) + '\n').transform([] {
              return true;
            });
          }};
}

class RecordsCommand final : public Subcommand {
 public:
  explicit RecordsCommand(CLI::App& program);

  [[nodiscard]] Result<ExitCode> Run() override;

 private:
  [[nodiscard]] Result<const RecordsVerb*> ChosenVerb() const;
  [[nodiscard]] Result<ExitCode> Answer(const RecordsVerb& verb,
                                        const records::QueryOptions& options,
                                        const RowWriter::Output& print) const;
  [[nodiscard]] Status PrintRows(const RecordsVerb& verb, const records::StoredRecords& stored,
                                 const RowWriter::Output& print) const;
  [[nodiscard]] bool as_json() const { return format_.starts_with("json"); }

  std::string first_word_;  ///< The verb, or SOURCE if there is no verb.
  SourceFlags source_;
  RecordsFlags flags_;
  std::string format_ = "table";
};

RecordsCommand::RecordsCommand(CLI::App& program)
    : Subcommand(program, "records", "Find what went wrong in data in the Spark Records envelope") {
  CLI::App& command = parser();
  command.footer(RecordsFooter());
  command.add_option("VERB", first_word_, "One of those below; it may be left out")->type_name("");
  std::vector<std::string> formats(kRowFormatNames.begin(), kRowFormatNames.end());
  formats.emplace_back("text");
  command.add_option("--format", format_, "table, json, jsoneachrow, csv, tsv or text")
      ->check(OneOf(formats))
      ->type_name("FORMAT");
  source_.AddTo(command);
  flags_.AddTo(command);
}

Result<const RecordsVerb*> RecordsCommand::ChosenVerb() const {
  const RecordsVerb* verb = FindRecordsVerb(first_word_);
  const bool has_source = !source_.source().empty() || parser().count("--query") > 0;
  if (first_word_.empty()) return &RecordsVerbs().front();
  if (!has_source) {
    // A folder may well be called `records` or `data`.
    std::error_code absent;
    const bool is_source = verb == nullptr || std::filesystem::exists(first_word_, absent);
    if (is_source) return &RecordsVerbs().front();
    return UsageError("'records {}' needs a SOURCE", verb->name);
  }
  if (verb != nullptr) return verb;
  std::vector<std::string_view> names;
  for (const RecordsVerb& each : RecordsVerbs()) names.push_back(each.name);
  return UsageError("there is no verb {}{} (see --help)", Quoted(first_word_),
                    DidYouMean(first_word_, names));
}

Result<ExitCode> RecordsCommand::Run() {
  const RecordsVerb& verb = *FIRELINE_TRY(ChosenVerb());
  records::QueryOptions options = FIRELINE_TRY(flags_.For(verb));
  options.locations_as_text = format_ == "table";
  if (verb.name == "check") FIRELINE_TRY(flags_.Limits());
  if (!verb.query && format_ != "table" && !as_json())
    return UsageError("'records {}' prints a table or JSON", verb.name);
  return source_.Read([&](const SourceOptions& source) -> Result<ExitCode> {
    static_cast<SourceOptions&>(options) = source;
    if (options.source.empty() && options.query.empty()) options.source = first_word_;
    // A bar would get between the rows.
    if (options.to.empty()) options.on_progress = nullptr;
    ResultPipe pipe(options.stop);
    Result<ExitCode> code =
        Answer(verb, options, [&](std::string_view text) { return pipe.Write(text); });
    return pipe.reader_left() && verb.name != "check" ? kPassed : code;
  });
}

Result<ExitCode> RecordsCommand::Answer(const RecordsVerb& verb,
                                        const records::QueryOptions& options,
                                        const RowWriter::Output& print) const {
  const auto stored = FIRELINE_TRY(records::StoredRecords::Open(options));
  if (!options.to.empty()) {
    const std::int64_t rows = FIRELINE_TRY(WriteView(*stored, *verb.view));
    FIRELINE_TRY(print(
        as_json() ? JsonObject().Text("path", options.to).CountIfAny("rows", rows).ToString() + '\n'
                  : fmt::format("Wrote {} to {}\n", Counted(rows, "row"), Printable(options.to))));
  } else if (verb.name == "problems" && format_ == "table") {
    FIRELINE_TRY(print(FIRELINE_TRY(ProblemsTable(*stored))));
  } else if (verb.query) {
    FIRELINE_TRY(PrintRows(verb, *stored, print));
  } else if (const records::Counters counters = FIRELINE_TRY(CountRecords(*stored, true));
             verb.name == "counters") {
    FIRELINE_TRY(print(as_json() ? RenderCountersJson(counters) : counters.ToString()));
  } else {
    const records::QualityVerdict verdict = counters.CheckDataQuality(*flags_.Limits());
    FIRELINE_TRY(print(as_json() ? RenderQualityJson(verdict, counters)
                                 : RenderQuality(verdict, counters, WantsColour(stdout))));
    if (!verdict) return kDataFailed;
  }
  return kPassed;
}

Status RecordsCommand::PrintRows(const RecordsVerb& verb, const records::StoredRecords& stored,
                                 const RowWriter::Output& print) const {
  std::optional<std::int64_t> limit = stored.options().limit;
  if (verb.name == "problems" && !limit) limit = kTopProblems;
  if (format_ == "text") {
    records::Answer answer(TextLines(print), limit);
    return verb.query(stored, answer);
  }
  RowWriter writer({RowFormatNamed(format_)}, print);
  records::Answer answer(writer.Sink(), limit);
  FIRELINE_TRY(verb.query(stored, answer));
  return writer.Finish();
}

}  // namespace

std::unique_ptr<Command> MakeRecordsCommand(CLI::App& program) {
  return std::make_unique<RecordsCommand>(program);
}

}  // namespace fireline::cli
