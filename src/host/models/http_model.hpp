// What every API shares: sending, retrying, working around a server's refusals, and explaining a failure.
#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "host/json.hpp"
#include "host/models/endpoint.hpp"
#include "host/models/model.hpp"
#include "host/models/reply_stream.hpp"

namespace sqlscout::host {

// A change to the request that some servers need. They are found by being refused, since a model's name says too
// little about the server in front of it.
enum class Workaround : std::uint8_t {
  no_tools,
  no_usage,
  no_reasoning,
  no_encrypted_reasoning,
  no_replay,
  padded_reasoning,
  placeholder_signatures,
  short_replies,
};

struct Prompting {
  std::span<const Message> messages;
  std::span<const Tool> tools;
  std::set<Workaround> workarounds;

  [[nodiscard]] bool uses(Workaround workaround) const { return workarounds.contains(workaround); }
};

class HttpModel : public Model {
 public:
  explicit HttpModel(Endpoint endpoint) : endpoint_(std::move(endpoint)) {}

  ModelReply reply(std::span<const Message> messages, std::span<const Tool> tools, const Deadline& deadline,
                   const ReplyListener& listener = {}) final;

 protected:
  // Without the model's name, "stream" and the user's options.
  [[nodiscard]] virtual Json body_for(const Prompting& prompting) const = 0;
  [[nodiscard]] virtual std::unique_ptr<ReplyStream> open_stream(const Prompting& prompting,
                                                                 const ReplyListener& listener) const = 0;
  // What might help, in the order to try. The complaint is in lower case.
  [[nodiscard]] virtual std::vector<Workaround> workarounds_for(const Complaint& complaint,
                                                                const Prompting& prompting) const = 0;

  // ReplyStream::keepsake, or null if another model wrote the message: signed reasoning is of use only to its author.
  [[nodiscard]] Json keepsake_of(const Message& message) const;
  // The same, but null too if the message has been changed since, or may not be replayed.
  [[nodiscard]] Json verbatim(const Message& message, const Prompting& prompting) const;

 private:
  bool work_around(const Complaint& complaint, Prompting& prompting) const;
  ModelReply accept(const ReplyStream& stream, const Prompting& prompting);

  Endpoint endpoint_;
  std::set<Workaround> proven_;  // Those of the last request that succeeded.
  bool warned_of_cut_input_ = false;
};

// Servers parse the arguments of earlier calls, and refuse the whole request if they are not an object.
std::string sendable_arguments(const ToolCall& call);
Json sendable_schema(const Tool& tool);
// For the APIs that take the system messages apart from the rest.
std::string system_text(std::span<const Message> messages);

}  // namespace sqlscout::host
