#include "server/http/listener.h"

#include <cerrno>
#include <memory>
#include <system_error>
#include <thread>

// The library is heavy, so this folder is a unit of its own and the only one to include it.
#define CPPHTTPLIB_OPENSSL_SUPPORT
#define CPPHTTPLIB_LISTEN_BACKLOG 1024
#include <httplib.h>

#include "core/error.h"
#include "core/text.h"

namespace fireline::server {
namespace {

// A connection has a thread for as long as it is open. Further ones wait their turn.
constexpr std::size_t kSteadyThreads = 64;
constexpr std::size_t kMostThreads = 256;
/// How much of an oversized body is thrown away, so that its sender gets to read the refusal.
constexpr std::size_t kMostDiscarded = 256 << 20;
constexpr int kSilenceSeconds = 10;

Refusable<std::string> ReadBody(const httplib::Request& request,
                                const httplib::ContentReader& reader, std::size_t limit) {
  const auto too_large = std::unexpected(
      Refusal(413, fmt::format("the body has more than the {} that the server's --max-body allows",
                               Counted(static_cast<std::int64_t>(limit), "byte"))));
  if (request.get_header_value_u64("Content-Length") > limit) return too_large;
  if (request.is_multipart_form_data() ||
      request.get_header_value("Content-Encoding", "identity") != "identity")
    return std::unexpected(Refusal(415, "the body must be plain JSON, not a form or compressed"));
  std::string body;
  std::size_t received = 0;
  const bool is_whole = reader([&](const char* bytes, std::size_t size) {
    received += size;
    if (received <= limit) body.append(bytes, size);
    return true;
  });
  if (received > limit) return too_large;
  if (!is_whole) return std::unexpected(Refusal(400, "the body was cut short"));
  return body;
}

Request RequestOf(const httplib::Request& received) {
  Request request{.method = received.method,
                  .path = received.target.substr(0, received.target.find('?')),
                  .query = {received.params.begin(), received.params.end()},
                  .read_body = [] { return std::string(); }};
  for (const auto& [name, value] : received.headers) {
    const auto [header, is_first] = request.headers.emplace(AsciiLower(name), value);
    if (!is_first) header->second += ", " + value;
  }
  return request;
}

void Fill(httplib::Response& target, Response response) {
  target.status = response.status;
  for (const auto& [name, value] : response.headers) target.set_header(name, value);
  if (!response.body.empty()) target.set_content(std::move(response.body), response.content_type);
}

/// Sends every request to the handler, since the library's own routing has no 405 and would read a
/// body before the token is checked.
void Connect(httplib::Server& server, RequestHandler& handler, std::size_t max_body) {
  using Handled = httplib::Server::HandlerResponse;
  server.set_pre_routing_handler([&](const httplib::Request& received, httplib::Response& target) {
    const std::string& method = received.method;
    if (method == "POST" || method == "PUT" || method == "PATCH") return Handled::Unhandled;
    Fill(target, handler.Answer(RequestOf(received)));
    return Handled::Handled;
  });
  const httplib::Server::HandlerWithContentReader with_body =
      [&handler, max_body](const httplib::Request& received, httplib::Response& target,
                           const httplib::ContentReader& reader) {
        Request request = RequestOf(received);
        request.read_body = [&] { return ReadBody(received, reader, max_body); };
        Fill(target, handler.Answer(request));
      };
  const std::string any_path = R"([\s\S]*)";  // A dot would miss an encoded line break.
  server.Post(any_path, with_body).Put(any_path, with_body).Patch(any_path, with_body);
  server.set_error_handler([&](const httplib::Request&, httplib::Response& target) {
    if (!target.body.empty()) return Handled::Unhandled;
    const std::string reason =
        "the request cannot be read as HTTP: " + AsciiLower(httplib::status_message(target.status));
    Fill(target, handler.AnswerUnreadable({target.status, reason}));
    return Handled::Handled;
  });
}

Result<std::unique_ptr<httplib::Server>> MakeServer(const ListenOptions& options) {
  if (options.certificate_file.empty()) return std::make_unique<httplib::Server>();
  auto server = std::make_unique<httplib::SSLServer>(options.certificate_file.c_str(),
                                                     options.key_file.c_str());
  if (server->is_valid()) return server;
  return UsageError("{} and {} must be a certificate and its unencrypted key, readable and in PEM",
                    options.certificate_file, options.key_file);
}

}  // namespace

Status Listen(const ListenOptions& options, RequestHandler& handler,
              const std::function<Status(int port)>& on_listening, const std::stop_token& stop) {
  const std::unique_ptr<httplib::Server> server = FIRELINE_TRY(MakeServer(options));
  server->new_task_queue = [] { return new httplib::ThreadPool(kSteadyThreads, kMostThreads); };
  server->set_payload_max_length(options.max_body + kMostDiscarded);
  server->set_read_timeout(kSilenceSeconds).set_write_timeout(kSilenceSeconds);
  server->set_tcp_nodelay(true);
  // The default would let a second server share the port unnoticed.
  server->set_socket_options(
      [](int socket) { httplib::set_socket_opt(socket, SOL_SOCKET, SO_REUSEADDR, 1); });
  Connect(*server, handler, options.max_body);

  errno = 0;
  int port = options.port == 0 ? server->bind_to_any_port(options.host) : options.port;
  if (options.port != 0 && !server->bind_to_port(options.host, port)) port = -1;
  if (port < 0) {
    return UsageError("cannot listen on port {} of {}: {}", options.port, options.host,
                      errno == 0 ? "no such host" : std::generic_category().message(errno));
  }
  FIRELINE_TRY(on_listening(port));

  bool ended_well = false;
  std::thread accepting([&] { ended_well = server->listen_after_bind(); });
  server->wait_until_ready();  // Until then a stop would be ignored.
  const std::stop_callback on_stop(stop, [&] { server->stop(); });
  accepting.join();
  return ended_well ? Status() : SourceError("the server can no longer accept connections");
}

}  // namespace fireline::server
