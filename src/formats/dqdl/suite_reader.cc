#include "formats/dqdl/suite_reader.h"

#include "core/utf8.h"
#include "formats/dqdl/lexer.h"
#include "formats/dqdl/lowering.h"

namespace fireline {

bool IsDqdl(std::string_view bytes) {
  const std::string_view text = dqdl::SkipSpace(WithoutByteOrderMark(bytes));
  const std::string_view word = dqdl::LeadingWord(text);
  const std::string_view rest = dqdl::SkipSpace(text.substr(word.size()));
  return (!word.empty() && rest.starts_with('=')) || (word == "Rules" && !rest.starts_with(':'));
}

Result<Suite> ReadDqdlSuite(const SuiteFile& file) {
  const dqdl::Document document{file.path, WithoutByteOrderMark(file.bytes), file.parameters};
  const dqdl::Ruleset ruleset = FIRELINE_TRY(dqdl::Parse(document));
  Suite suite;
  for (const dqdl::Entry& entry : ruleset.rules)
    suite.entries.emplace_back(FIRELINE_TRY(dqdl::LowerRule(document, entry)));
  for (const dqdl::Entry& entry : ruleset.analyzers)
    suite.entries.emplace_back(FIRELINE_TRY(dqdl::LowerAnalyzer(document, entry)));
  if (suite.entries.empty())
    return UsageError("{} has no rules; add some, as in 'Rules = [ RowCount > 0 ]'", file.path);
  return suite;
}

}  // namespace fireline
