#include <algorithm>
#include <tuple>

#include "core/error.h"
#include "core/regex.h"
#include "core/text.h"
#include "engines/local/eval/kernels/characters.h"
#include "engines/local/eval/kernels/pattern_search.h"
#include "engines/local/eval/kernels/per_row.h"

namespace fireline {
namespace {

using std::int64_t;
using std::string_view;

/// Only the latest `%` is ever retried, so no pattern takes more than quadratic time.
bool MatchesLike(string_view text, string_view pattern, string_view escape) {
  std::optional<std::pair<string_view, string_view>> retry;
  while (!text.empty() || !pattern.empty()) {
    const bool escaped = pattern.starts_with(escape);
    if (escaped) pattern.remove_prefix(escape.size());
    const string_view wanted = FirstCharacters(pattern, 1);
    pattern.remove_prefix(wanted.size());
    const string_view next = FirstCharacters(text, 1);
    if (!escaped && wanted == "%") {
      if (pattern.empty()) return true;
      retry = {text, pattern};
    } else if (!next.empty() && (wanted == next || (!escaped && wanted == "_"))) {
      text.remove_prefix(next.size());
    } else if (retry && !retry->first.empty()) {
      retry->first = AfterCharacters(retry->first, 1);
      std::tie(text, pattern) = *retry;
    } else {
      return false;
    }
  }
  return true;
}

Result<bool> Like(string_view text, string_view pattern, string_view escape) {
  if (CharacterCount(escape) != 1)
    return EvaluationError("the escape of LIKE must be one character");
  for (std::size_t at = pattern.find(escape); at != string_view::npos;
       at = pattern.find(escape, at)) {
    const string_view escaped = FirstCharacters(pattern.substr(at + escape.size()), 1);
    if (escaped != "%" && escaped != "_" && escaped != escape) {
      return EvaluationError("in the LIKE pattern {}, {} may only come before %, _ or itself",
                             Quoted(pattern), escape);
    }
    at += escape.size() + escaped.size();
  }
  return MatchesLike(text, pattern, escape);
}

/// Calls `visit`, which returns a `Status`, on each match.
template <class Visit>
Status ForEachMatch(const Regex& regex, string_view text, const Visit& visit) {
  for (auto match = FIRELINE_TRY(regex.Find(text)); match;
       match = FIRELINE_TRY(regex.FindNext(text, *match))) {
    FIRELINE_TRY(visit(*match));
  }
  return {};
}

Result<string_view> GroupOf(const Regex& regex, const Regex::Match& match, int64_t group) {
  if (group < 0 || std::cmp_greater(group, regex.GroupCount())) {
    return EvaluationError("the regular expression has {}, so there is no group {}",
                           Counted(static_cast<int64_t>(regex.GroupCount()), "group"), group);
  }
  return match.Group(group);
}

/// Takes what follows a `$` in a replacement: `{name}`, or as many digits as name a group.
Result<int64_t> TakeGroupReference(const Regex& regex, string_view& rest) {
  if (const std::size_t end = rest.find('}'); rest.starts_with('{') && end != string_view::npos) {
    const std::string name(rest.substr(1, end - 1));
    rest.remove_prefix(end + 1);
    if (const std::optional<std::size_t> group = regex.GroupNumber(name)) return *group;
    return EvaluationError("the regular expression has no group named {}", Quoted(name));
  }
  if (rest.empty() || !IsDigit(rest[0])) {
    return EvaluationError("in a replacement, $ must come before a group, or be escaped");
  }
  std::size_t group = 0;
  do {
    group = (group * 10) + (rest[0] - '0');
    rest.remove_prefix(1);
  } while (!rest.empty() && IsDigit(rest[0]) &&
           (group * 10) + (rest[0] - '0') <= regex.GroupCount());
  return group;
}

Result<std::string> ReplaceMatches(const Regex& regex, string_view text, string_view replacement) {
  std::string replaced;
  std::size_t copied = 0;
  const auto replace = [&](const Regex::Match& match) -> Status {
    replaced += text.substr(copied, match.Begin() - copied);
    copied = match.End();
    for (string_view rest = replacement; !rest.empty();) {
      const char c = rest[0];
      rest.remove_prefix(1);
      if (c == '$') {
        const int64_t group = FIRELINE_TRY(TakeGroupReference(regex, rest));
        replaced += FIRELINE_TRY(GroupOf(regex, match, group));
      } else if (c != '\\') {
        replaced += c;
      } else if (rest.empty()) {
        return EvaluationError("a replacement cannot end with a lone backslash");
      } else {
        replaced += rest[0];
        rest.remove_prefix(1);
      }
    }
    return {};
  };
  FIRELINE_TRY(ForEachMatch(regex, text, replace));
  return replaced.append(text.substr(copied));
}

using Pieces = std::vector<string_view>;

Status SplitByRegex(const Regex& regex, string_view text, int64_t limit, Pieces& pieces) {
  std::size_t start = 0;
  int64_t cuts_left = limit > 0 ? limit - 1 : INT64_MAX;
  FIRELINE_TRY(ForEachMatch(regex, text, [&](const Regex::Match& match) {
    if (match.End() > 0 && cuts_left-- > 0) {
      pieces.push_back(text.substr(start, match.Begin() - start));
      start = match.End();
    }
    return Status();
  }));
  pieces.push_back(text.substr(start));
  return {};
}

/// An empty pattern gives the characters, with no empty piece at the end.
Status SplitCharacters(const Regex&, string_view text, int64_t limit, Pieces& pieces) {
  do {
    pieces.push_back(--limit == 0 ? text : FirstCharacters(text, 1));
    text.remove_prefix(pieces.back().size());
  } while (!text.empty());
  return {};
}

Status ExtractAll(const Regex& regex, string_view text, int64_t group, Pieces& pieces) {
  return ForEachMatch(regex, text, [&](const Regex::Match& match) -> Status {
    pieces.push_back(FIRELINE_TRY(GroupOf(regex, match, group)));
    return {};
  });
}

/// For functions of a text, a pattern and a number, which give an array of pieces of the text.
Result<Kernel> PiecesKernel(string_view pattern,
                            Status (*cut)(const Regex&, string_view, int64_t, Pieces&)) {
  const Regex regex = FIRELINE_TRY(Regex::Compile(pattern));
  return [=](const KernelInput& input) -> Result<Column> {
    Pieces pieces;
    const auto cut_row = [&](string_view text, string_view, int64_t number) -> Result<ItemRange> {
      const std::size_t begin = pieces.size();
      FIRELINE_TRY(cut(regex, text, number, pieces));
      return ItemRange{static_cast<std::uint32_t>(begin),
                       static_cast<std::uint32_t>(pieces.size() - begin)};
    };
    Column result = FIRELINE_TRY(MapRows(input, cut_row));
    result.children = {Column::Allocate(TypeId::kString, pieces.size())};
    std::ranges::copy(pieces, result.children[0].MutableValues<string_view>().begin());
    return result;
  };
}

Result<Kernel> ExtractKernel(string_view pattern) {
  const Regex regex = FIRELINE_TRY(Regex::Compile(pattern));
  return PerRow([regex](string_view text, string_view, int64_t group) -> Result<string_view> {
    const std::optional<Regex::Match> match = FIRELINE_TRY(regex.Find(text));
    return match ? GroupOf(regex, *match, group) : "";
  });
}

Result<Kernel> MatchPositionKernel(string_view pattern) {
  const Regex regex = FIRELINE_TRY(Regex::Compile(pattern));
  return PerRow([regex](string_view text) -> Result<int64_t> {
    const std::optional<Regex::Match> match = FIRELINE_TRY(regex.Find(text));
    return match ? CharacterCount(text.substr(0, match->Begin())) + 1 : 0;
  });
}

Result<Kernel> ReplaceKernel(string_view pattern) {
  const Regex regex = FIRELINE_TRY(Regex::Compile(pattern));
  return PerRow([regex](string_view text, string_view, string_view replacement) {
    return ReplaceMatches(regex, text, replacement);
  });
}

}  // namespace

void AddPatternKernels(KernelTable& table) {
  table.Add("like", PerRow(Like));
  table.AddWithPattern("rlike", 1, SearchKernel);
  table.AddWithPattern("regexp_extract", 1, ExtractKernel);
  table.AddWithPattern("regexp_instr", 1, MatchPositionKernel);
  table.AddWithPattern("regexp_replace", 1, ReplaceKernel);
  table.AddWithPattern("regexp_extract_all", 1,
                       [](string_view pattern) { return PiecesKernel(pattern, ExtractAll); });
  table.AddWithPattern("split", 1, [](string_view pattern) {
    return PiecesKernel(pattern, pattern.empty() ? SplitCharacters : SplitByRegex);
  });
}

}  // namespace fireline
