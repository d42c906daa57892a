#include "formats/convert/convert.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <ranges>
#include <set>
#include <utility>

#include <fmt/ranges.h>

#include "core/display.h"
#include "core/error.h"
#include "core/text.h"
#include "core/utf8.h"
#include "formats/convert/expectations.h"
#include "formats/convert/folding.h"
#include "formats/convert/spelling.h"
#include "formats/convert/stand_ins.h"
#include "rules/judge.h"

namespace fireline {
namespace convert {
namespace {

/// Lays a suite's rules out under `table`, `each` and `columns`, and lists what has no place there.
class Layout {
 public:
  Layout(const ConversionRequest& request, const StandIns& stand_ins)
      : request_(request), stand_ins_(stand_ins) {}

  /// `own_text` is the suite's file if that is in our format, and otherwise empty.
  Result<Conversion> Write(const Suite& suite, std::string_view own_text) {
    written_ = {.name = suite.name, .read = suite.read, .allow_empty = suite.allow_empty};
    for (const auto& entry : suite.entries) std::visit([&](const auto& each) { Add(each); }, entry);
    if (written_.table.empty() && written_.each.empty() && written_.columns.empty()) {
      return UsageError(
          "{} has no rule that can be carried over{}", request_.path,
          result_.losses.empty() ? "" : ": " + stand_ins_.Restored(result_.losses[0]));
    }
    FoldIntoEach(written_);
    ListDeequSettings(suite);
    result_.losses.append_range(suite.notes);
    KeepHeading(own_text);
    if (!result_.losses.empty()) written_.comments.emplace_back("Not carried over:");
    for (std::string& loss : result_.losses) {
      loss = Printable(stand_ins_.Restored(loss));
      written_.comments.push_back("- " + loss);
    }
    result_.yaml = stand_ins_.Restored(WriteSuite(written_));
    return std::move(result_);
  }

 private:
  std::optional<WrittenRule> Spelt(const Rule& rule, bool on_column) {
    const Rewording rewording{[&](const std::string& path) { return Moved(path); },
                              [&](const std::string& sql) { return Filled(sql); }};
    Result<WrittenRule> written = SpellRule(rule, on_column, rewording, stand_ins_);
    if (written && rule.expectation) ListExpectationSettings(*rule.expectation);
    if (written) return *std::move(written);
    const std::string name = NameOf(rule);
    Lose(fmt::format("{}{}: {}", name.starts_with("the ") ? "" : "the rule ", name,
                     written.error().message));
    return std::nullopt;
  }

  void Add(const Rule& rule) {
    const std::optional<std::string> home = HomeOf(rule);
    std::optional<WrittenRule> written = Spelt(rule, home.has_value());
    if (!written) return;
    if (!home) {
      written_.table.push_back(*std::move(written));
      return;
    }
    const auto [place, is_new] = places_.try_emplace(*home, written_.columns.size());
    if (is_new) written_.columns.push_back({*home});
    written_.columns[place->second].rules.push_back(*std::move(written));
  }

  void Add(const EachBlock& block) {
    WrittenSuite::Each each;
    if (!block.names.empty()) each.selectors.emplace_back("columns", SpellTexts(block.names));
    if (!block.types.empty()) each.selectors.emplace_back("type", SpellTexts(block.types));
    if (!block.except.empty()) each.selectors.emplace_back("except", SpellTexts(block.except));
    for (const Rule& rule : block.rules) {
      if (std::optional<WrittenRule> written = Spelt(rule, true))
        each.rules.push_back(*std::move(written));
    }
    if (!each.rules.empty()) written_.each.push_back(std::move(each));
  }

  /// The suite was read as if from the working folder, so its paths are still as it wrote them.
  std::string Moved(const std::string& path) {
    if (path.contains("://") || path.starts_with('/')) return path;
    result_.has_relative_paths = true;
    if (request_.way_back.empty()) return path;
    if (const std::string written = stand_ins_.Restored(path); written.starts_with("${")) {
      Lose(fmt::format(
          "the folder of the path {}: unless it is absolute, it now starts from the new file",
          written));
      return path;
    }
    return (std::filesystem::path(request_.way_back) / path).lexically_normal();
  }

  std::string Filled(const std::string& sql) {
    std::string filled = WithValues(sql, request_.parameters);
    for (const std::string& name : std::views::keys(request_.parameters)) {
      if (filled.contains("${" + name + '}') && !filled.contains("$${" + name + '}'))
        Lose(fmt::format("the value of ${{{}}} in SQL, where it stays a parameter", name));
    }
    return filled;
  }

  void Lose(std::string loss) {
    if (lost_.insert(loss).second) result_.losses.push_back(std::move(loss));
  }

  void ListExpectationSettings(const Expectation& expectation) {
    for (const std::string& key : Annotations(expectation))
      Lose(fmt::format("the {} of expectations", Quoted(key)));
    if (!suites_.insert(expectation.suite.get()).second) return;
    for (const std::string& name : KnownParameters(expectation)) {
      if (!stand_ins_.values().contains(name))
        Lose(fmt::format("the suite parameter {}; its default is filled in", Quoted(name)));
    }
  }

  void ListDeequSettings(const Suite& suite) {
    std::vector<std::string> checks;
    for (const auto& entry : suite.entries) {
      const Rule* rule = std::get_if<Rule>(&entry);
      if (rule != nullptr && rule->check && rule->check->number >= checks.size())
        checks.push_back(Quoted(rule->check->description));
    }
    if (!checks.empty()) {
      Lose(fmt::format(
          "the grouping into checks ({}), and with it the blame of single rows for a metric",
          DisplayList(checks)));
    }
    if (suite.repository) {
      Lose(fmt::format("the repository; give --repository {}{}",
                       suite.repository->is_table ? "table:" : "", suite.repository->name));
    }
    if (suite.result_key) Lose("the result key; give --at and --tag");
    if (suite.wants_row_results) Lose("compute_row_level_results; give --row-results");
    if (!suite.source_plan.empty()) Lose("the Spark plan in 'data'; give the source to check");
  }

  /// Only the comments at the top of a file have a place in the new one.
  void KeepHeading(std::string_view text) {
    bool at_top = true;
    for (const auto each : std::views::split(WithoutByteOrderMark(text), '\n')) {
      std::string_view line = TrimBlanks(std::string_view(each));
      if (at_top && line.starts_with('#')) {
        line.remove_prefix(line.starts_with("# ") ? 2 : 1);
        written_.comments.emplace_back(line);
        continue;
      }
      at_top = at_top && (line.empty() || line == "---");
      // A quote before it may have opened a text.
      const std::string_view unquoted = line.substr(0, line.find_first_of("'\""));
      if (line.starts_with('#') || unquoted.contains(" #"))
        Lose("the comments below the top of the file");
    }
  }

  const ConversionRequest& request_;
  const StandIns& stand_ins_;
  WrittenSuite written_;
  std::map<std::string, std::size_t> places_;  ///< In `written_.columns`.
  std::set<std::string> lost_;
  std::set<const ExpectationSuite*> suites_;  ///< Those whose parameters have been listed.
  Conversion result_;
};

std::unexpected<Error> CannotKeep(std::string_view cause, const StandIns& stand_ins) {
  return UsageError("{}; a value for ${{{}}} may be needed, from --param",
                    stand_ins.Restored(std::string(cause)),
                    fmt::join(stand_ins.names(), "} or ${"));
}

/// Whether another format's reader made a parameter a part of a number, or of a longer pattern.
bool HasMergedParameter(std::string_view yaml, const StandIns& stand_ins) {
  return std::ranges::any_of(stand_ins.names(), [&](const std::string& name) {
    const std::string written = "${" + name + '}';
    for (std::size_t at = yaml.find(written); at != std::string_view::npos;
         at = yaml.find(written, at + 1)) {
      std::string_view after = yaml.substr(at + written.size());
      if (after.starts_with('.')) after.remove_prefix(1);
      if (IsDigit(yaml[at - 1]) || IsDigit(after.front()) || yaml.substr(0, at).ends_with("(?:"))
        return true;
    }
    return false;
  });
}

Result<Conversion> ConvertWith(StandIns& stand_ins, const ConversionRequest& request,
                               const FileReader& read_file, const std::string& bytes) {
  const std::filesystem::path path = request.path;
  const auto read_beside = [&](const std::string& file) -> Result<std::string> {
    std::string read =
        file == path.filename() ? bytes : FIRELINE_TRY(read_file(path.parent_path() / file));
    stand_ins.Notice(read);
    return read;
  };
  for (;;) {
    const Result<Suite> suite =
        LoadSuite(path.filename(), stand_ins.values(), read_beside, request.choice);
    if (suite)
      return Layout(request, stand_ins)
          .Write(*suite, IsOwnSuite(bytes) ? std::string_view(bytes) : "");
    if (stand_ins.Reshape(suite.error().message)) continue;
    if (stand_ins.names().empty()) return std::unexpected(suite.error());
    return CannotKeep(suite.error().message, stand_ins);
  }
}

}  // namespace
}  // namespace convert

Result<Conversion> ConvertSuite(const ConversionRequest& request, const FileReader& read_file) {
  const std::string bytes = FIRELINE_TRY(read_file(request.path));
  convert::StandIns stand_ins(request.parameters, 731'041);
  Conversion conversion = FIRELINE_TRY(convert::ConvertWith(stand_ins, request, read_file, bytes));
  if (stand_ins.names().empty()) return conversion;
  // If a reader computed with a stand-in, other stand-ins give another text.
  convert::StandIns others(request.parameters, 862'733);
  if (FIRELINE_TRY(convert::ConvertWith(others, request, read_file, bytes)).yaml ==
          conversion.yaml &&
      (IsOwnSuite(bytes) || !convert::HasMergedParameter(conversion.yaml, stand_ins)))
    return conversion;
  return convert::CannotKeep(request.path + " computes with a parameter, which so cannot be kept",
                             stand_ins);
}

}  // namespace fireline
