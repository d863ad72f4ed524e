// JSON messages, one a line, to and from a child program. For one thread, which must outlive it (see Process).
#pragma once

#include <cstddef>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>

#include "support/deadline.hpp"
#include "support/process.hpp"

namespace sqlscout::host {

class StdioConnection {
 public:
  static constexpr std::size_t max_message_bytes = 32U << 20U;

  explicit StdioConnection(Command command);
  StdioConnection(const StdioConnection&) = delete;
  StdioConnection& operator=(const StdioConnection&) = delete;
  // Ends the child's input first, which is how MCP asks a server to stop.
  ~StdioConnection();

  // Never blocks: what the pipe cannot take yet is written while receiving.
  void send(const nlohmann::json& message);
  // The next JSON-RPC message, or nothing once the deadline has passed. Other lines are skipped, since servers print
  // banners. Fails with ErrorKind::connection when the child has gone.
  std::optional<nlohmann::json> receive(const Deadline& deadline);

 private:
  void write_some();
  void read_some();
  std::optional<std::string> take_line();

  Command command_;
  Process process_;
  std::string unsent_;
  std::string received_;
  std::size_t searched_ = 0;  // This much of received_ holds no line end.
};

}  // namespace sqlscout::host
