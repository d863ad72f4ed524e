// What passes between the loop, the model and the tools, free of any provider's wire format.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace sqlscout::host {

struct Tool {
  std::string name;
  std::string description;
  std::string input_schema;  // JSON text.
  std::string own_name;      // Its server's name for it, which `name` differs from after a clash.
};

struct ToolReply {
  std::string text;
  bool is_error = false;
};

struct ToolCall {
  std::string id;
  std::string name;
  std::string arguments;      // As the model wrote them, so perhaps not JSON.
  std::string provider_data;  // Opaque to the loop; the provider wants it back with the call.
};

enum class Role : std::uint8_t { system, user, assistant, tool };

struct Message {
  Role role = Role::user;
  std::string text;
  std::vector<ToolCall> calls;  // An assistant's.
  std::string call_id;          // The call that a tool message answers.
  std::string provider_data;    // As in ToolCall.
  bool is_error = false;        // A tool message that reports a failure.
};

struct Usage {
  std::size_t input_tokens = 0;   // Cached ones included.
  std::size_t output_tokens = 0;  // Reasoning included.
  bool estimated = false;         // Some server did not count, so the host did, roughly.

  Usage& operator+=(const Usage& more) {
    input_tokens += more.input_tokens;
    output_tokens += more.output_tokens;
    estimated = estimated || more.estimated;
    return *this;
  }
};

struct ModelReply {
  Message message;
  bool cut_short = false;  // It ran into the model's length limit.
  Usage usage;
};

}  // namespace sqlscout::host
