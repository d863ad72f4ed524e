// Takes any bytes, as a client's stream, through the line reader and a session.
#include "require.hpp"
#include "server/session.hpp"
#include "server/stand_in.hpp"

namespace sqlscout::test {
namespace {

// Without the tools that block or allocate as much as they are asked to.
class QuickStandIn : public StandIn {
 public:
  std::optional<server::ToolResult> call_tool(std::string_view name, const nlohmann::json& arguments,
                                              const server::Call&) override {
    if (name != "echo") return std::nullopt;
    return server::ToolResult{arguments.dump(), arguments.contains("error"), arguments.contains("json")};
  }
};

std::vector<server::Message> read_in_pieces(std::string_view bytes, std::size_t piece) {
  server::LineReader reader;
  std::vector<server::Message> messages;
  for (std::size_t at = 0; at < bytes.size(); at += piece) {
    std::ranges::move(reader.feed(bytes.substr(at, piece)), std::back_inserter(messages));
  }
  std::ranges::move(reader.finish(), std::back_inserter(messages));
  return messages;
}

bool same_message(const server::Message& left, const server::Message& right) {
  if (left.unreadable && right.unreadable) return left.unreadable->id == right.unreadable->id;
  return !left.unreadable && !right.unreadable && left.body == right.body;
}

void converse(std::string_view bytes) {
  std::vector<server::Message> messages = read_in_pieces(bytes, bytes.size());
  require(std::ranges::equal(messages, read_in_pieces(bytes, 1 + (bytes.size() % 17)), same_message),
          "how the stream is cut changes nothing", bytes);
  QuickStandIn service;
  server::Session session(service, [](const std::string& reply) {
    require(!reply.contains('\n') && nlohmann::json::accept(reply), "a reply is one line of JSON", reply);
  });
  std::vector<server::Session::Job> jobs;
  for (server::Message& message : messages) session.receive(std::move(message), jobs);
  session.send_progress();
  session.send_progress();
  for (const auto& job : jobs) job();
  session.end_subscriptions();
}

}  // namespace
}  // namespace sqlscout::test

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  sqlscout::test::converse({data, size});
  return 0;
}
