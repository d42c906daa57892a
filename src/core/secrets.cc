#include "core/secrets.h"

#include <array>
#include <vector>

#include "core/percent_decoding.h"
#include "core/regex.h"
#include "core/text.h"

namespace fireline {
namespace {

constexpr std::string_view kMask = "***";
/// Masking every `a` of a message would only give a short secret away.
constexpr std::size_t kShortestLoneSecret = 4;

/// In each, the secret is group 1, and ends the match.
const auto& SecretPatterns() {
  static const std::array patterns = {
      *Regex::Compile(R"re(://[^/:\s]*+:(?!\d+(?:/[^?;@]*)?[?;])(\S+)(?=@))re"),
      *Regex::Compile(
          R"re((?i)(?:password|passwd|pwd|secret|token|signature|user\.info|(?:api|access)_?key)\w*+=)re"
          R"re(((?<=password=)[^&\s]+|[^&;\s]+))re"),
      *Regex::Compile(R"re((?i)\b(?:password|secret|token)['"`]?\s*[=\s]\s*'([^']+)(?='))re"),
      *Regex::Compile(R"re(/?;(?!use_ssl=|user_id=|user_agent=|session_id=)[\w-]+=([^;]+))re")};
  return patterns;
}

std::string MaskCollecting(std::string text, std::vector<std::string>& secrets) {
  if (!text.contains("://") && !text.contains('=') && !text.contains('\'')) return text;
  const bool has_headers = text.contains("sc://");
  for (const Regex& pattern : SecretPatterns()) {
    if (&pattern == &SecretPatterns().back() && !has_headers) break;
    for (std::size_t from = 0; from < text.size();) {
      const Result<std::optional<Regex::Match>> match = pattern.Find(text, from);
      if (!match) return std::string(kMask);
      if (!*match) break;
      const std::size_t length = secrets.emplace_back((*match)->Group(1)).size();
      const std::size_t start = (*match)->End() - length;
      text.replace(start, length, kMask);
      from = start + kMask.size();
    }
  }
  return text;
}

}  // namespace

std::string WithoutCredentials(std::string text) {
  for (std::size_t start = 0; (start = text.find("://", start)) != std::string::npos;) {
    start += 3;
    std::string url = text.substr(start, text.find_first_of(" \t\n'\"`", start) - start);
    const std::size_t length = url.size();
    // A secret key may hold a slash, but a host's port is never followed by an `@`.
    const std::size_t colon = url.find(':');
    if (const std::size_t at = url.rfind('@');
        at != std::string::npos && colon < at && colon < url.find('/'))
      url.erase(0, at + 1);
    // A `?` may also be a glob's.
    if (const std::size_t query = url.find('?');
        query != std::string::npos && url.find('=', query) < url.find('/', query))
      url.erase(query);
    text.replace(start, length, url);
  }
  return text;
}

std::string MaskSecrets(std::string_view text) { return MaskSecretsOf("", text); }

std::string MaskSecretsOf(std::string_view url, std::string_view text) {
  std::vector<std::string> secrets;
  // In a message a blank ends a secret, but not in the URL itself.
  MaskCollecting(ReplaceAll(url, " ", "%20"), secrets);
  std::string masked(text);
  for (const std::string& secret : secrets) {
    if (secret.size() < kShortestLoneSecret) continue;
    for (const std::string& form : {secret, ReplaceAll(secret, "%20", " "), PercentDecoded(secret)})
      masked = ReplaceAll(masked, form, kMask);
  }
  return MaskCollecting(std::move(masked), secrets);
}

}  // namespace fireline
