// A client's end of MCP on stdio, with nothing between the test and the bytes.
#pragma once

#include <nlohmann/json.hpp>

#include <functional>
#include <string>
#include <string_view>

namespace sqlscout::test {

// Does not own its descriptors.
class Wire {
 public:
  Wire(int to_server, int from_server) : to_server_(to_server), from_server_(from_server) {}

  void write(std::string_view bytes) const;
  // A request in the stateless revision, which needs no handshake.
  void request(int id, const std::string& method, nlohmann::json params = nlohmann::json::object()) const;
  void call(int id, const std::string& tool, const nlohmann::json& arguments = nlohmann::json::object()) const;
  void cancel(int id) const;

  // The next message, or null at the end of the output. Throws if neither comes within half a minute.
  nlohmann::json read();

 private:
  int to_server_;
  int from_server_;
  std::string unread_;
};

// The line that Wire::request sends.
std::string request_line(int id, const std::string& method, nlohmann::json params = nlohmann::json::object());
// The text of a tool's reply.
std::string reply_text(const nlohmann::json& reply);
// Whether `condition` comes true within ten seconds.
bool becomes_true(const std::function<bool()>& condition);

}  // namespace sqlscout::test
