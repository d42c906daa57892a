#include "cli/values_file.h"

#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <ranges>

#include "core/error.h"
#include "core/from_chars.h"
#include "core/text.h"
#include "core/utf8.h"

namespace fireline::cli {
namespace {

constexpr std::size_t kMostValuesBytes = 16 << 20;

Result<std::string> ReadValuesText(const std::string& path) {
  std::ifstream file(path == "-" ? "/dev/stdin" : path, std::ios::binary);
  std::string text;
  for (std::array<char, 1 << 16> block{}; file && text.size() <= kMostValuesBytes;) {
    file.read(block.data(), block.size());
    text.append(block.data(), file.gcount());
  }
  if (text.size() > kMostValuesBytes)
    return SourceError("{} is over {} MiB", path, kMostValuesBytes >> 20);
  if (!file.eof()) return SourceError("cannot read {}: {}", path, std::strerror(errno));
  if (text.contains('\0')) return SourceError("{} is not UTF-8 text; save it as UTF-8", path);
  return ReplaceAll(ReplaceAll(WithoutByteOrderMark(text), "\r\n", "\n"), "\r", "\n");
}

}  // namespace

Result<std::vector<double>> ReadValuesFile(const std::string& path) {
  const std::string text = FIRELINE_TRY(ReadValuesText(path));
  std::vector<double> values;
  for (const auto [index, row] : text | std::views::split('\n') | std::views::enumerate) {
    const std::string_view line = TrimBlanks(std::string_view(row));
    if (line.empty()) continue;
    const bool has_plus = line.starts_with('+') && !line.starts_with("+-");
    const auto value = NumberFromChars<double>(line.substr(has_plus ? 1 : 0));
    if (!value) {
      return SourceError("{}, line {}: {} is not a number such as 1234.5", path, index + 1,
                         Quoted(line));
    }
    values.push_back(*value);
  }
  return values;
}

}  // namespace fireline::cli
