// The one exception that sqlscout throws. It is caught at the edges: around a tool call, and in main.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace sqlscout {

// Programs branch on these names (`error.kind`), so they are part of the interface.
enum class ErrorKind : std::uint8_t {
  syntax,
  unknown_table,
  unknown_column,
  invalid_query,  // Well formed, but the server cannot run it: an ambiguous column, a misplaced aggregate.
  refused,
  too_expensive,
  invalid_argument,
  configuration,
  access_denied,
  connection,
  timeout,
  cancelled,
  model,
  internal,
};

std::string_view name_of(ErrorKind kind);

// The message names the cause and the next step, and never holds a password.
class Error : public std::runtime_error {
 public:
  Error(ErrorKind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}
  [[nodiscard]] ErrorKind kind() const { return kind_; }

 private:
  ErrorKind kind_;
};

template <class... Args>
[[noreturn]] void fail(ErrorKind kind, fmt::format_string<Args...> message, Args&&... args) {
  throw Error(kind, fmt::format(message, std::forward<Args>(args)...));
}

}  // namespace sqlscout
