#include <algorithm>
#include <numeric>

#include "core/error.h"
#include "core/text.h"
#include "engines/local/eval/kernels/characters.h"
#include "engines/local/eval/kernels/per_row.h"

namespace fireline {
namespace {

using std::int64_t;
using std::string_view;

int64_t Locate(string_view needle, string_view text, int64_t start) {
  if (start < 1) return 0;
  if (needle.empty()) return 1;
  const std::size_t at = text.find(needle, FirstCharacters(text, start - 1).size());
  return at == string_view::npos ? 0 : CharacterCount(text.substr(0, at)) + 1;
}

/// An empty delimiter splits nothing.
std::vector<string_view> SplitAt(string_view text, string_view delimiter) {
  std::vector<string_view> parts;
  for (std::size_t at = 0;
       !delimiter.empty() && (at = text.find(delimiter)) != string_view::npos;) {
    parts.push_back(text.substr(0, at));
    text.remove_prefix(at + delimiter.size());
  }
  parts.push_back(text);
  return parts;
}

std::string ReplaceText(string_view text, string_view old_text, string_view new_text) {
  return old_text.empty() ? std::string(text) : ReplaceAll(text, old_text, new_text);
}

Result<string_view> SplitPart(string_view text, string_view delimiter, int64_t number) {
  if (number == 0) return EvaluationError("'split_part' counts parts from 1, or back from -1");
  const std::vector<string_view> parts = SplitAt(text, delimiter);
  if (std::abs(number) > std::ssize(parts)) return "";
  return parts[number > 0 ? number - 1 : std::ssize(parts) + number];
}

/// The text before the `count`th delimiter or, counting from the end, after it.
string_view SubstringIndex(string_view text, string_view delimiter, int64_t count) {
  if (delimiter.empty() || count == 0) return {};
  std::size_t at = count > 0 ? text.find(delimiter) : text.rfind(delimiter);
  for (int64_t seen = 1; seen < std::abs(count) && at != string_view::npos; ++seen) {
    if (count < 0 && at == 0) return text;
    at = count > 0 ? text.find(delimiter, at + 1) : text.rfind(delimiter, at - 1);
  }
  if (at == string_view::npos) return text;
  return count > 0 ? text.substr(0, at) : text.substr(at + delimiter.size());
}

int64_t FindInSet(string_view item, string_view list) {
  const std::vector<string_view> items = SplitAt(list, ",");
  const auto found = std::ranges::find(items, item);
  return found == items.end() ? 0 : found - items.begin() + 1;
}

int64_t Levenshtein(string_view left, string_view right) {
  const std::u32string target = DecodeUtf8(right);
  std::vector<int64_t> costs(target.size() + 1);
  std::iota(costs.begin(), costs.end(), 0);
  while (!left.empty()) {
    const char32_t letter = TakeCodePoint(left);
    int64_t diagonal = costs[0]++;
    for (std::size_t i = 1; i < costs.size(); ++i) {
      const int64_t substituted = diagonal + (letter == target[i - 1] ? 0 : 1);
      diagonal = std::exchange(costs[i], std::min({substituted, costs[i] + 1, costs[i - 1] + 1}));
    }
  }
  return costs.back();
}

}  // namespace

void AddTextSearchKernels(KernelTable& table) {
  table.Add("contains",
            PerRow([](string_view text, string_view part) { return text.contains(part); }));
  table.Add("startswith",
            PerRow([](string_view text, string_view part) { return text.starts_with(part); }));
  table.Add("endswith",
            PerRow([](string_view text, string_view part) { return text.ends_with(part); }));
  table.Add("locate", PerRow(Locate));
  table.Add("replace", PerRow(ReplaceText));
  table.Add("split_part", PerRow(SplitPart));
  table.Add("substring_index", PerRow(SubstringIndex));
  table.Add("find_in_set", PerRow(FindInSet));
  table.Add("levenshtein", PerRow(Levenshtein));
}

}  // namespace fireline
