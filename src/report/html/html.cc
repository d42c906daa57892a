#include "report/html/html.h"

#include <array>

#include <openssl/evp.h>
#include <openssl/sha.h>

#include "core/text.h"

namespace fireline::html {
namespace {

constexpr std::string_view kStyle =
#include "fireline.css.inc"
    ;
constexpr std::string_view kScript =
#include "filter.js.inc"
    ;

/// By which the page's policy allows this script and no other.
std::string ScriptDigest() {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(kScript.data()), kScript.size(), digest.data());
  std::array<unsigned char, 2 * SHA256_DIGEST_LENGTH> base64{};
  return {base64.begin(),
          base64.begin() + EVP_EncodeBlock(base64.data(), digest.data(), digest.size())};
}

}  // namespace

std::string Html::Filling(std::string_view text) {
  std::string escaped;
  for (const char c : Printable(text)) {
    switch (c) {
      case '&':
        escaped += "&amp;";
        break;
      case '<':
        escaped += "&lt;";
        break;
      case '>':
        escaped += "&gt;";
        break;
      case '"':
        escaped += "&quot;";
        break;
      default:
        escaped += c;
    }
  }
  return escaped;
}

std::string Document(std::string_view title, const Html& navigation, const Html& content) {
  return fmt::format(
      R"(<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; )"
      R"(style-src 'unsafe-inline'; script-src 'sha256-{}'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">{}
<style>{}</style></head>
<body>{}<main>{}</main>
<script>{}</script></body></html>
)",
      ScriptDigest(), Markup("<title>{}</title>", title).markup(), kStyle, navigation.markup(),
      content.markup(), kScript);
}

}  // namespace fireline::html
