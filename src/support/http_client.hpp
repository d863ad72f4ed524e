// HTTP requests to model providers, over libcurl, which is initialised on first use. Any thread may call these.
// Proxies follow the usual variables. A POST follows no redirect, so a key goes only where it was aimed.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "support/deadline.hpp"

namespace sqlscout {

struct HttpRequest {
  std::string url;
  std::map<std::string, std::string> headers;
  std::string body;
};

struct HttpResponse {
  long status = 0;                             // 0 when no response came.
  std::map<std::string, std::string> headers;  // Names in lower case.
  std::string error_body;                      // The start of the body, unless the status is 2xx.
  std::string transport_error;                 // Why the connection failed or broke, if it did.
};

bool is_http_url(std::string_view url);

// Hands a 2xx body to `on_body` as it arrives, until that returns false or throws.
// Fails with ErrorKind::timeout or ErrorKind::cancelled when the deadline passes.
HttpResponse http_post(const HttpRequest& request, const Deadline& deadline,
                       const std::function<bool(std::string_view)>& on_body);

// The same for a public file, from the byte `from` on. It follows redirects, and gives up on a minute's silence.
// A server that cannot start there answers 200 or 416, and nothing is handed on.
HttpResponse http_get(const std::string& url, std::size_t from, const Deadline& deadline,
                      const std::function<bool(std::string_view)>& on_body);

// How long to wait before repeating a failed request, or nothing if it should not be repeated. This follows OpenAI's
// own clients: two retries for a broken connection, 408, 409, 429 and 5xx, as the response's headers advise.
std::optional<std::chrono::milliseconds> retry_delay(const HttpResponse& response, int retries_so_far);
// Waits that long, or until the deadline.
void pause_for(std::chrono::milliseconds delay, const Deadline& deadline);

}  // namespace sqlscout
