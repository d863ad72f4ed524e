#include "harness/wire.hpp"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <thread>

#include "support/deadline.hpp"
#include "support/error.hpp"

namespace sqlscout::test {

using nlohmann::json;

void Wire::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = ::write(to_server_, bytes.data(), bytes.size());
    if (count < 0) fail(ErrorKind::connection, "The server no longer reads.");
    bytes.remove_prefix(static_cast<std::size_t>(count));
  }
}

void Wire::request(int id, const std::string& method, json params) const {
  write(request_line(id, method, std::move(params)));
}

void Wire::call(int id, const std::string& tool, const json& arguments) const {
  request(id, "tools/call", {{"name", tool}, {"arguments", arguments}});
}

void Wire::cancel(int id) const {
  write(json{{"jsonrpc", "2.0"}, {"method", "notifications/cancelled"}, {"params", {{"requestId", id}}}}.dump() + '\n');
}

json Wire::read() {
  while (!unread_.contains('\n')) {
    pollfd ready{from_server_, POLLIN, 0};
    if (::poll(&ready, 1, 30'000) == 0) fail(ErrorKind::timeout, "The server sent nothing.");
    std::array<char, 65'536> buffer{};
    const ssize_t count = ::read(from_server_, buffer.data(), buffer.size());
    if (count == 0) return unread_.empty() ? json() : json::parse(unread_);
    if (count > 0) unread_.append(buffer.data(), static_cast<std::size_t>(count));
  }
  const std::size_t end = unread_.find('\n');
  json message = json::parse(unread_.substr(0, end));
  unread_.erase(0, end + 1);
  return message;
}

std::string request_line(int id, const std::string& method, json params) {
  params["_meta"]["io.modelcontextprotocol/protocolVersion"] = "2026-07-28";
  params["_meta"]["io.modelcontextprotocol/clientCapabilities"] = json::object();
  return json{{"jsonrpc", "2.0"}, {"id", id}, {"method", method}, {"params", params}}.dump() + '\n';
}

std::string reply_text(const json& reply) { return reply.at("result").at("content").at(0).at("text"); }

bool becomes_true(const std::function<bool()>& condition) {
  const Deadline deadline = Deadline::after(std::chrono::seconds(10));
  while (!condition()) {
    if (deadline.passed()) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return true;
}

}  // namespace sqlscout::test
