#include "host/stdio_connection.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

#include "host/json.hpp"
#include "support/error.hpp"
#include "support/log.hpp"

namespace sqlscout::host {
namespace {

constexpr std::chrono::milliseconds exit_patience{500};
constexpr int stop_check_milliseconds = 20;

Command with_pipes(Command command) {
  command.piped = true;
  return command;
}

}  // namespace

StdioConnection::StdioConnection(Command command) : command_(with_pipes(std::move(command))), process_(command_) {
  // Writing to a server that has died must be an error, not our own death.
  std::ignore = std::signal(SIGPIPE, SIG_IGN);
  ::fcntl(process_.input(), F_SETFL, O_NONBLOCK);
}

StdioConnection::~StdioConnection() {
  process_.close_input();
  process_.wait(exit_patience);
}

void StdioConnection::send(const Json& message) {
  unsent_.append(json_line(message)).push_back('\n');
  write_some();
}

std::optional<Json> StdioConnection::receive(const Deadline& deadline) {
  while (!deadline.passed()) {
    if (const auto line = take_line()) {
      if (Json message = parse_json(*line); message.contains("jsonrpc")) return message;
      log::debug("Skipped a line of the server's output that is not JSON-RPC.");
      continue;
    }
    std::array<pollfd, 2> pipes{
        {{process_.output(), POLLIN, 0}, {unsent_.empty() ? -1 : process_.input(), POLLOUT, 0}}};
    if (::poll(pipes.data(), pipes.size(), stop_check_milliseconds) <= 0) continue;
    if (pipes[1].revents != 0) write_some();
    if (pipes[0].revents != 0) read_some();
  }
  return std::nullopt;
}

void StdioConnection::write_some() {
  const ssize_t written = ::write(process_.input(), unsent_.data(), unsent_.size());
  if (written >= 0) {
    unsent_.erase(0, static_cast<std::size_t>(written));
  } else if (errno != EAGAIN && errno != EINTR) {
    unsent_.clear();  // The child has gone, which reading will report.
  }
}

void StdioConnection::read_some() {
  std::array<char, 16'384> buffer{};
  const ssize_t size = ::read(process_.output(), buffer.data(), buffer.size());
  if (size < 0 && errno == EINTR) return;
  const std::string& program = command_.arguments.front();
  if (size <= 0) {
    const auto code = process_.wait(exit_patience);
    fail(ErrorKind::connection, "The MCP server {} {}. Run its command by hand to see why.", program,
         code ? fmt::format("ended with exit code {}", *code) : "closed its output");
  }
  received_.append(buffer.data(), static_cast<std::size_t>(size));
  if (received_.size() > max_message_bytes) {
    process_.signal(SIGTERM);
    fail(ErrorKind::connection, "The MCP server {} sent a message of over {} MiB. Ask it for less.", program,
         max_message_bytes >> 20U);
  }
}

std::optional<std::string> StdioConnection::take_line() {
  const std::size_t end = received_.find('\n', searched_);
  if (end == std::string::npos) {
    searched_ = received_.size();
    return std::nullopt;
  }
  std::string line = received_.substr(0, end);
  received_.erase(0, end + 1);
  searched_ = 0;
  return line;
}

}  // namespace sqlscout::host
