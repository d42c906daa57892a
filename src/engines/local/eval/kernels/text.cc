#include <algorithm>
#include <array>

#include <utf8proc.h>

#include "core/error.h"
#include "core/text.h"
#include "engines/local/eval/kernels/characters.h"
#include "engines/local/eval/kernels/per_row.h"
#include "engines/local/simd/byte_counts.h"

namespace fireline {
namespace {

using std::int64_t;
using std::string_view;

/// Keeps a slip such as `repeat(name, id)` from using up the memory.
constexpr int64_t kMaxPaddedLength = 100'000;

bool IsAscii(string_view text) {
  return std::ranges::all_of(text, [](char c) { return static_cast<unsigned char>(c) < 0x80; });
}

bool IsCased(char32_t c) {
  const auto code = static_cast<utf8proc_int32_t>(c);
  return utf8proc_islower(code) != 0 || utf8proc_isupper(code) != 0;
}

std::string LowerCase(string_view text) {
  if (IsAscii(text)) return AsciiLower(text);
  const std::u32string letters = DecodeUtf8(text);
  std::string lower;
  for (std::size_t i = 0; i < letters.size(); ++i) {
    if (letters[i] == U'İ') {
      lower += "i\u0307";
    } else if (letters[i] == U'Σ' && i > 0 && IsCased(letters[i - 1]) && !IsCased(letters[i + 1])) {
      lower += "ς";
    } else {
      AppendUtf8(utf8proc_tolower(static_cast<utf8proc_int32_t>(letters[i])), lower);
    }
  }
  return lower;
}

/// A letter with no capital of its own, such as `ß` or `ﬁ`, becomes the capitals of the letters
/// that it folds to.
void AppendUpperCase(char32_t letter, std::string& out) {
  const auto code = static_cast<utf8proc_int32_t>(letter);
  std::array<utf8proc_int32_t, 4> parts{};
  utf8proc_ssize_t count =
      utf8proc_decompose_char(code, parts.data(), parts.size(), UTF8PROC_CASEFOLD, nullptr);
  if (count <= 1 || utf8proc_category(code) == UTF8PROC_CATEGORY_LU) {
    parts[0] = code;
    count = 1;
  }
  for (const utf8proc_int32_t part : std::span(parts).first(count))
    AppendUtf8(utf8proc_toupper(part), out);
}

std::string UpperCase(string_view text) {
  std::string upper;
  if (IsAscii(text)) {
    upper = text;
    for (char& c : upper) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  } else {
    while (!text.empty()) AppendUpperCase(TakeCodePoint(text), upper);
  }
  return upper;
}

std::string InitialCapitals(string_view text) {
  std::u32string letters = DecodeUtf8(LowerCase(text));
  for (std::size_t i = 0; i < letters.size(); ++i) {
    if (i == 0 || letters[i - 1] == ' ')
      letters[i] = utf8proc_totitle(static_cast<utf8proc_int32_t>(letters[i]));
  }
  return EncodeUtf8(letters);
}

string_view TrimLeft(string_view unwanted, string_view text) {
  while (!text.empty() && unwanted.contains(FirstCharacters(text, 1)))
    text = AfterCharacters(text, 1);
  return text;
}

string_view TrimRight(string_view unwanted, string_view text) {
  while (!text.empty()) {
    std::size_t last = text.size() - 1;
    while (last > 0 && IsContinuationByte(text[last])) --last;
    if (!unwanted.contains(text.substr(last))) break;
    text = text.substr(0, last);
  }
  return text;
}

/// Positions count from 1, or from the end if negative; 0 is taken for 1.
string_view Substring(string_view text, int64_t position, int64_t length) {
  const int64_t start =
      position < 0 ? CharacterCount(text) + position : std::max<int64_t>(position - 1, 0);
  return FirstCharacters(AfterCharacters(text, start), length + std::min<int64_t>(start, 0));
}

std::unexpected<Error> PaddingTooLong() {
  return EvaluationError("text cannot be padded or repeated past {} characters",
                         WithCommas(kMaxPaddedLength));
}

Result<std::string> Repeat(string_view text, int64_t times) {
  if (times > 1 && CharacterCount(text) * times > kMaxPaddedLength) return PaddingTooLong();
  std::string repeated;
  for (; times > 0 && !text.empty(); --times) repeated += text;
  return repeated;
}

template <bool OnLeft>
Result<std::string> Pad(string_view text, int64_t length, string_view filler) {
  const int64_t filler_length = CharacterCount(filler);
  int64_t missing = length - CharacterCount(text);
  if (missing <= 0 || filler_length == 0) return std::string(FirstCharacters(text, length));
  if (length > kMaxPaddedLength) return PaddingTooLong();
  std::string padding;
  for (; missing > 0; missing -= filler_length) padding += FirstCharacters(filler, missing);
  return OnLeft ? padding.append(text) : std::string(text).append(padding);
}

std::string Translate(string_view text, string_view from, string_view to) {
  const std::u32string sources = DecodeUtf8(from);
  const std::u32string targets = DecodeUtf8(to);
  std::string translated;
  while (!text.empty()) {
    const char32_t letter = TakeCodePoint(text);
    const std::size_t i = sources.find(letter);
    if (i == std::u32string::npos) {
      AppendUtf8(letter, translated);
    } else if (i < targets.size()) {
      AppendUtf8(targets[i], translated);
    }
  }
  return translated;
}

std::string ReverseText(string_view text) {
  std::u32string letters = DecodeUtf8(text);
  std::ranges::reverse(letters);
  return EncodeUtf8(letters);
}

std::string Latin1Character(int64_t code) {
  std::string text;
  if (code >= 0) AppendUtf8(code & 0xFF, text);
  return text;
}

Result<Column> ConcatText(const KernelInput& input) {
  Column result = AllocateStrict(input);
  per_row::Writer<string_view> writer(result);
  std::string joined;
  for (std::size_t row = 0; row < input.rows; ++row) {
    joined.clear();
    for (const Column* arg : input.args) joined += Cells<string_view>(*arg)[row];
    writer.Set(row, joined);
  }
  return result;
}

/// Leaves out the nulls, and takes the elements of arrays one by one.
Result<Column> ConcatWithSeparator(const KernelInput& input) {
  Column result = AllocateStrict({input.type, input.rows, input.args.first(1)});
  per_row::Writer<string_view> writer(result);
  const Cells<string_view> separators(input[0]);
  std::string joined;
  for (std::size_t row = 0; row < input.rows; ++row) {
    joined.clear();
    string_view separator;
    for (const Column* arg : input.args.subspan(1)) {
      if (!arg->IsValid(RowIn(*arg, row))) continue;
      const bool is_array = arg->type.IsNested();
      const Column& texts = is_array ? arg->children[0] : *arg;
      const ItemRange range =
          is_array ? Cells<ItemRange>(*arg)[row] : ItemRange{RowIn(*arg, row), 1};
      for (std::uint32_t item = range.begin; item < range.begin + range.size; ++item) {
        if (!texts.IsValid(item)) continue;
        joined.append(std::exchange(separator, separators[row]))
            .append(texts.Values<string_view>()[item]);
      }
    }
    writer.Set(row, joined);
  }
  return result;
}

}  // namespace

void AddTextKernels(KernelTable& table) {
  table.Add("length", [](const KernelInput& input) -> Result<Column> {
    Column lengths = AllocateStrict(input);
    CountCharacters(Expanded(input[0], input.rows).Values<string_view>(),
                    lengths.MutableValues<int64_t>());
    return lengths;
  });
  table.Add("octet_length", PerRow([](string_view text) { return std::ssize(text); }));
  table.Add("ascii", PerRow([](string_view text) -> int64_t {
              return text.empty() ? 0 : TakeCodePoint(text);
            }));
  table.Add("chr", PerRow(Latin1Character));
  table.Add("is_valid_utf8", PerRow([](string_view text) {
              return IsAscii(text) || EncodeUtf8(DecodeUtf8(text)) == text;
            }));
  table.Add("lower", PerRow(LowerCase));
  table.Add("upper", PerRow(UpperCase));
  table.Add("initcap", PerRow(InitialCapitals));
  table.Add("ltrim", PerRow(TrimLeft));
  table.Add("rtrim", PerRow(TrimRight));
  table.Add("btrim", PerRow([](string_view text, string_view unwanted) {
              return TrimLeft(unwanted, TrimRight(unwanted, text));
            }));
  table.Add("substring", PerRow(Substring));
  table.Add("repeat", PerRow(Repeat));
  table.Add("lpad", PerRow(Pad<true>));
  table.Add("rpad", PerRow(Pad<false>));
  table.Add("translate", PerRow(Translate));
  table.Add("reverse", PerRow(ReverseText));
  table.Add("concat", ConcatText);
  table.Add("concat_ws", ConcatWithSeparator);
}

}  // namespace fireline
