// A conversation with a stand-in, in which each reply, and a result for each call, is sent with the next request.
#pragma once

#include "harness/stand_in_model.hpp"
#include "host/json.hpp"
#include "host/models/model.hpp"

namespace sqlscout::test {

using host::Json;

struct Chat {
  explicit Chat(std::vector<ScriptedReply> script, ModelApi api = ModelApi::chat, const std::string& options = "")
      : server(std::move(script)) {
    ModelSettings settings = server.settings(api);
    settings.options = options;
    model = host::open_model(settings, settings.name);
  }

  host::ModelReply next(const Deadline& deadline = Deadline::after(std::chrono::seconds(30))) {
    const std::vector<host::Tool> tools{{"query", "Runs SQL.", R"({"type":"object"})"}};
    const host::ReplyListener listener{[&](std::string_view text) { heard += text; },
                                       [&](std::string_view text) { thoughts += text; }, [&] { heard += '|'; }};
    host::ModelReply reply = model->reply(messages, tools, deadline, listener);
    messages.push_back(reply.message);
    for (const host::ToolCall& call : reply.message.calls) {
      messages.push_back({.role = host::Role::tool, .text = "Rows", .call_id = call.id});
    }
    return reply;
  }
  [[nodiscard]] Json sent(std::size_t request) const { return server.requests().at(request).body; }
  [[nodiscard]] Json last_sent() const { return server.requests().back().body; }

  StandInModel server;
  std::unique_ptr<host::Model> model;
  std::vector<host::Message> messages{{.text = "Hello"}};
  std::string heard;  // With "|" where the stream started again.
  std::string thoughts;
};

}  // namespace sqlscout::test
