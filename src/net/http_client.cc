#include "net/http_client.h"

#include <algorithm>

#include <cpr/session.h>

#include "core/error.h"
#include "core/text.h"
#include "net/certificates.h"
#include "net/pause.h"
#include "net/url.h"

namespace fireline {
namespace {

bool IsTlsFault(CURLcode code) {
  return code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE;
}

/// cpr's own map keeps only the last header of a name.
HttpHeaders ReceivedHeaders(CURL* handle) {
  HttpHeaders headers;
  curl_header* header = nullptr;
  while ((header = curl_easy_nextheader(handle, CURLH_HEADER, -1, header)) != nullptr) {
    headers.emplace_back(AsciiLower(header->name), header->value);
  }
  return headers;
}

}  // namespace

HttpClient::HttpClient(std::chrono::milliseconds connect_timeout, const std::string& ca_file)
    : connections_(curl_multi_init(), curl_multi_cleanup),
      session_(std::make_unique<cpr::Session>()),
      handle_(session_->GetCurlHolder()->handle) {
  // Trino answers a poll within a second or so, even if it has no rows yet.
  const std::chrono::seconds longest_silence = std::max(
      std::chrono::seconds(10), std::chrono::ceil<std::chrono::seconds>(3 * connect_timeout));
  session_->SetConnectTimeout(connect_timeout);
  session_->SetLowSpeed({1, longest_silence});
  session_->SetRedirect(cpr::Redirect(false));
  session_->SetUserAgent("fireline");
  curl_easy_setopt(handle_, CURLOPT_PROTOCOLS_STR, "http,https");
  // Or a stop would wait for a name server that does not answer.
  curl_easy_setopt(handle_, CURLOPT_QUICK_EXIT, 1L);
  if (const std::string trusted = TrustedCertificates(ca_file); !trusted.empty()) {
    curl_easy_setopt(handle_, CURLOPT_CAINFO, trusted.c_str());
    curl_easy_setopt(handle_, CURLOPT_CAPATH, nullptr);
  }
}

HttpClient::~HttpClient() = default;

void HttpClient::SkipCertificateChecks() { session_->SetVerifySsl(false); }

Result<HttpResponse> HttpClient::Send(const HttpRequest& request, const std::stop_token& stop) {
  Prepare(request);
  const CURLcode code = FIRELINE_TRY(Transfer(stop));
  cpr::Response response = session_->Complete(code);
  if (code != CURLE_OK) {
    const std::string& detail = response.error.message;
    return std::unexpected(Error{ErrorKind::kSource,
                                 Printable(detail.empty() ? curl_easy_strerror(code) : detail),
                                 !IsTlsFault(code)});
  }
  curl_off_t retry_after = 0;
  curl_easy_getinfo(handle_, CURLINFO_RETRY_AFTER, &retry_after);
  const char* redirect = nullptr;
  curl_easy_getinfo(handle_, CURLINFO_REDIRECT_URL, &redirect);
  return HttpResponse{response.status_code, ReceivedHeaders(handle_), std::move(response.text),
                      std::chrono::seconds(retry_after), redirect != nullptr ? redirect : ""};
}

void HttpClient::Prepare(const HttpRequest& request) {
  session_->SetUrl(request.url);
  session_->SetHeader(cpr::Header(request.headers.begin(), request.headers.end()));
  session_->SetTimeout(request.time_limit);
  session_->RemoveContent();
  switch (request.method) {
    case HttpMethod::kGet:
      session_->PrepareGet();
      break;
    case HttpMethod::kPost:
      session_->SetBodyView(request.body);
      session_->PreparePost();
      break;
    case HttpMethod::kDelete:
      session_->PrepareDelete();
      break;
  }
  // libcurl sends a request again, unasked, if a connection that it reused dies.
  curl_easy_setopt(handle_, CURLOPT_FRESH_CONNECT, request.repeatable ? 0L : 1L);
  // Secrets may go to loopback in clear, so they must not go through the environment's proxy.
  const std::optional<Url> url = Url::Parse(request.url);
  curl_easy_setopt(handle_, CURLOPT_PROXY, url && url->IsLoopback() ? "" : nullptr);
}

/// Drives the transfer by hand, since a blocking one notices a stop only once a second.
Result<CURLcode> HttpClient::Transfer(const std::stop_token& stop) {
  CURLM* multi = connections_.get();
  const std::stop_callback wake(stop, [multi] { curl_multi_wakeup(multi); });
  CURLMcode state = curl_multi_add_handle(multi, handle_);
  int running = 1;
  while (state == CURLM_OK && running > 0 && !stop.stop_requested()) {
    state = curl_multi_poll(multi, nullptr, 0, 1000, nullptr);
    if (state == CURLM_OK) state = curl_multi_perform(multi, &running);
  }
  int unread = 0;
  const CURLMsg* done = curl_multi_info_read(multi, &unread);
  const std::optional<CURLcode> code = done ? std::optional(done->data.result) : std::nullopt;
  curl_multi_remove_handle(multi, handle_);
  if (code) return *code;
  FIRELINE_TRY(CheckNotStopped(stop));
  return SourceError("{}", curl_multi_strerror(state));
}

}  // namespace fireline
