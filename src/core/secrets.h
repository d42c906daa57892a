#pragma once

#include <string>
#include <string_view>

namespace fireline {

/// A URL, or a query that holds URLs, without their `user:password@` and `?signature=…`. What is
/// left names the same place whatever the credentials.
std::string WithoutCredentials(std::string text);

/// Any text, with `***` for the password of each `user:password@`, the value of each setting that
/// is named like a secret, and the headers of a Spark Connect URL.
std::string MaskSecrets(std::string_view text);

/// `MaskSecrets`, and also `***` wherever the text quotes one of the URL's secrets by itself.
std::string MaskSecretsOf(std::string_view url, std::string_view text);

}  // namespace fireline
