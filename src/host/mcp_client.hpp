// An MCP client for one server on stdio, of either protocol era. For one thread, which must outlive it.
//
//   McpClient server({.arguments = {"sqlscout", "serve"}}, deadline);
//   const ToolReply reply = server.call_tool("valid_sql", {{"sql", "SELECT 1"}}, deadline);
//
// When a deadline passes, the request is cancelled at the server and the method fails with ErrorKind::timeout or
// ErrorKind::cancelled; the client stays usable. A server that has died gives ErrorKind::connection.
#pragma once

#include <cstdint>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

#include "host/messages.hpp"
#include "host/stdio_connection.hpp"

namespace sqlscout::host {

class McpClient {
 public:
  // Starts the server and agrees on a protocol revision.
  McpClient(const Command& command, const Deadline& deadline);

  [[nodiscard]] const std::string& revision() const { return revision_; }
  [[nodiscard]] const std::string& instructions() const { return instructions_; }

  // Later tool calls carry these, for the server's audit log.
  void set_purpose(std::string question, std::string conversation);

  std::vector<Tool> list_tools(const Deadline& deadline);
  // A call that the server rejects, as for an unknown tool, is a reply with is_error too.
  ToolReply call_tool(const std::string& name, const nlohmann::json& arguments, const Deadline& deadline);
  // The same in two halves, so that the server can work on several calls at once. Each is finished or cancelled.
  std::int64_t begin_call(const std::string& name, const nlohmann::json& arguments);
  ToolReply finish_call(std::int64_t id, const Deadline& deadline);
  // Does nothing for a call that has ended.
  void cancel(std::int64_t id);

 private:
  bool discover(const Command& command, const Deadline& deadline);
  void initialize(const Deadline& deadline);
  void adopt(const nlohmann::json& result, const std::string& revision);

  std::int64_t send_request(const std::string& method, nlohmann::json params);
  std::optional<nlohmann::json> await(std::int64_t id, const Deadline& deadline);
  nlohmann::json request(const std::string& method, nlohmann::json params, const Deadline& deadline);
  nlohmann::json response_to(std::int64_t id, const std::string& method, const Deadline& deadline);
  void answer_server(const nlohmann::json& message);

  std::string program_;
  std::optional<StdioConnection> connection_;
  std::string revision_;
  std::string instructions_;
  std::string question_;
  std::string conversation_;
  bool is_sqlscout_ = false;
  bool has_tools_ = false;
  std::int64_t last_id_ = 0;
  std::map<std::int64_t, std::string> calls_;  // Those not finished, each with its response if that came out of turn.
};

}  // namespace sqlscout::host
