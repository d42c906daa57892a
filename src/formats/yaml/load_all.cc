#include "formats/yaml/load_all.h"

#include <sstream>
#include <string_view>

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include "core/regex.h"

namespace fireline {
namespace {

/// Whether the text that starts with a quote has the one that closes it.
bool ClosesItsQuote(std::string_view text) {
  const char quote = text.front();
  for (std::size_t i = 1; i < text.size(); ++i) {
    const bool is_escape = quote == '"' ? text[i] == '\\' : text.substr(i).starts_with("''");
    if (!is_escape && text[i] == quote) return true;
    if (is_escape) ++i;
  }
  return false;
}

/// At a stray comma the parser finds an empty document, again and again. And it takes all that
/// follows an unclosed quote for one value, which is then the last.
class ParserWatch final : public YAML::EventHandler {
 public:
  void RequireClosedQuote(std::string_view source) const {
    if (last_text_.is_null()) return;
    // An anchor, a tag and comments may come first.
    static const Regex opening = *Regex::Compile(R"(^(?:[&!]\S*+\s++|#.*+\s++)*+["'])");
    source.remove_prefix(last_text_.pos);
    const auto quote = opening.Find(source, 0).value_or(std::nullopt);
    if (quote && !ClosesItsQuote(source.substr(quote->End() - 1)))
      throw YAML::ParserException(last_text_, "a quote is not closed");
  }

  void OnDocumentStart(const YAML::Mark& mark) override {
    if (mark.pos == last_start_) throw YAML::ParserException(mark, "a stray comma");
    last_start_ = mark.pos;
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t,
                const std::string&) override {
    last_text_ = tag == "?" ? YAML::Mark::null_mark() : mark;
  }

  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark&, YAML::anchor_t) override {}
  void OnAlias(const YAML::Mark&, YAML::anchor_t) override {}
  void OnSequenceStart(const YAML::Mark&, const std::string&, YAML::anchor_t,
                       YAML::EmitterStyle::value) override {}
  void OnSequenceEnd() override {}
  void OnMapStart(const YAML::Mark&, const std::string&, YAML::anchor_t,
                  YAML::EmitterStyle::value) override {}
  void OnMapEnd() override {}

 private:
  int last_start_ = -1;
  YAML::Mark last_text_ = YAML::Mark::null_mark();  ///< Of the last scalar, unless that is plain.
};

}  // namespace

std::vector<YAML::Node> LoadAllYaml(const std::string& source) {
  std::istringstream text(source);
  YAML::Parser parser(text);
  ParserWatch watch;
  while (parser.HandleNextDocument(watch)) {
  }
  watch.RequireClosedQuote(source);
  return YAML::LoadAll(source);
}

}  // namespace fireline
