#include "host/models/chat_completions.hpp"

#include <random>

#include "harness/catch.hpp"
#include "harness/stand_in_model.hpp"
#include "host/models/chat_stream.hpp"
#include "support/http_client.hpp"

namespace sqlscout::test {
namespace {

using host::Json;

// A conversation with a stand-in, in which each reply is sent back with the next request.
struct Chat {
  explicit Chat(std::vector<ScriptedReply> script) : server(std::move(script)), model(server.settings()) {}

  host::ModelReply next(const Deadline& deadline = Deadline::after(std::chrono::seconds(30))) {
    const std::vector<host::Tool> tools{{"query", "Runs SQL.", R"({"type":"object"})"}};
    host::ModelReply reply = model.reply(messages, tools, deadline);
    messages.push_back(reply.message);
    return reply;
  }
  [[nodiscard]] Json sent(std::size_t request) const { return server.requests().at(request).body; }

  StandInModel server;
  host::ChatCompletions model;
  std::vector<host::Message> messages{{.text = "Hello"}};
};

std::string stream_of(std::initializer_list<const char*> deltas, const char* finish_reason) {
  std::string body;
  for (const char* delta : deltas) body += delta_event(Json::parse(delta));
  return body + delta_event(Json::object(), finish_reason);
}

TEST_CASE("A request streams, names its tools, and sets nothing that some provider refuses") {
  Chat chat({says("Hi")});
  CHECK(chat.next().message.text == "Hi");
  CHECK_THAT(chat.server.requests().at(0).head,
             has("POST /v1/chat/completions ") && has("Authorization: Bearer stand-in-key\r\n"));
  CHECK(chat.sent(0) ==
        Json::parse(R"({"model": "stand-in", "stream": true, "messages": [{"role": "user", "content": "Hello"}],
    "tools": [{"type": "function", "function": {"name": "query", "description": "Runs SQL.",
               "parameters": {"type": "object", "properties": {}}}}]})"));
}

TEST_CASE("Parallel calls are put together by index, whatever pieces the bytes come in") {
  const std::string body =
      ": ping\r\n\r\n" +
      stream_of(
          {R"({"content": "车位", "tool_calls": [{"index": 0, "id": "a", "function": {"name": "query", "arguments": "{\"n\""}}]})",
           R"({"content": null, "tool_calls": [{"index": 1, "id": "b", "function": {"name": "query", "arguments": "{}"}}]})",
           R"({"tool_calls": [{"index": 0, "id": "", "function": {"arguments": ":1}"}}]})"},
          "tool_calls") +
      "data: {\"choices\":[],\r\ndata: \"usage\":{\"prompt_tokens\":9}}\r\n\r\ndata:[DONE]\r\n\r\n";
  std::mt19937 random(GENERATE(range(0U, 20U)));
  host::ChatStream stream;
  for (std::size_t at = 0, size = 0; at < body.size(); at += size)
    stream.feed(body.substr(at, size = 1 + random() % 9));
  stream.end();
  const host::Message message = stream.reply().message;
  CHECK(stream.complete());
  CHECK(message.text == "车位");
  REQUIRE(message.calls.size() == 2);
  CHECK(message.calls[0].arguments == R"({"n":1})");
  CHECK(message.calls[1].id == "b");
}

TEST_CASE("Gemini's calls have no index, finish with stop, and get their signature back") {
  Chat chat({{stream_of({R"({"tool_calls": [{"id": "a", "function": {"name": "query", "arguments": "{}"}}]})",
                         R"({"tool_calls": [{"extra_content": {"google": {"thought_signature": "s"}}}]})",
                         R"({"tool_calls": [{"id": "b", "function": {"name": "query", "arguments": "{}"}}]})"},
                        "stop")}});
  CHECK(chat.next().message.calls.size() == 2);
  chat.next();
  CHECK(chat.sent(1)["messages"][1]["tool_calls"][0]["extra_content"]["google"]["thought_signature"] == "s");
}

TEST_CASE("DeepSeek's thoughts go back to it, even when empty") {
  const std::string thoughts = GENERATE("Count them.", "");
  Chat chat({{delta_event({{"reasoning_content", thoughts}}) + says("Two").body}});
  CHECK(chat.next().message.text == "Two");
  chat.next();
  CHECK(chat.sent(1)["messages"][1]["reasoning_content"] == thoughts);
}

TEST_CASE("Thoughts are no part of the answer, and a server may ignore streaming") {
  Chat chat({GENERATE(ScriptedReply{delta_event({{"reasoning", "Hmm"}}) + says("Two").body},
                      says("<think>```sql\nSELECT 1\n```</think>\nTwo"),
                      ScriptedReply{R"({"choices": [{"message": {"content": "Two"}, "finish_reason": "stop"}]})"})});
  CHECK(chat.next().message.text == "Two");
}

TEST_CASE("Calls without an id, or with arguments that are not JSON, can still be sent back") {
  Chat chat({{stream_of({R"({"tool_calls": [{"index": 0, "function": {"name": "query", "arguments": "{oops"}}]})",
                         R"({"tool_calls": [{"index": 1, "function": {"name": "query", "arguments": {"n": 1}}}]})"},
                        "length")}});
  CHECK(chat.next().cut_short);
  chat.next();
  const Json sent = chat.sent(1)["messages"][1]["tool_calls"];
  CHECK(sent[0]["id"] != sent[1]["id"]);
  CHECK(sent[0]["function"]["arguments"] == "{}");
  CHECK(sent[1]["function"]["arguments"] == R"({"n":1})");
}

TEST_CASE("A passing failure is retried twice") {
  const std::string half = delta_event({{"content", "Half"}});
  const ScriptedReply failure =
      GENERATE_COPY(refuses(408, "?"), refuses(409, "?"), refuses(429, "?"), refuses(503, "?"),
                    ScriptedReply{half + "data: {\"cho", 200, "Retry-After: 0\r\n"},
                    ScriptedReply{half + "data: {oops\n\n" + says("way").body, 200, "Retry-After: 0\r\n"},
                    ScriptedReply{"<html>", 200, "Retry-After: 0\r\n"});
  CHECK(Chat({failure, failure, says("Whole")}).next().message.text == "Whole");
  CHECK_THROWS_WITH(Chat({failure, failure, failure, says("Too late")}).next(), has("The model failed"));
}

TEST_CASE("Retries follow the response's headers") {
  using std::chrono::milliseconds;
  CHECK(retry_delay({429, {{"retry-after-ms", "20"}, {"retry-after", "9"}}}, 0) == milliseconds(20));
  CHECK(retry_delay({429, {{"retry-after", "9"}}}, 0) == milliseconds(9000));
  CHECK_FALSE(retry_delay({429, {{"retry-after", "121"}}}, 0));
  CHECK_FALSE(retry_delay({429, {{"retry-after", "Fri, 01 Jan 2100 00:00:00 GMT"}}}, 0));
  CHECK_FALSE(retry_delay({500, {{"x-should-retry", "false"}}}, 0));
  CHECK(retry_delay({404, {{"x-should-retry", "true"}}}, 0));
  CHECK(retry_delay({500, {{"retry-after", "nan"}}}, 1) >= milliseconds(750));
}

TEST_CASE("A lasting failure names its cause at once, and never the key") {
  const auto [reply, cause] = GENERATE(table<ScriptedReply, std::string>({
      {refuses(401, "Wrong key stand-in-key"), "Wrong key [key]\nCheck OPENAI_API_KEY"},
      {{R"([{"error": {"message": "No such model"}}])", 404}, "No such model\nCheck SQLSCOUT_MODEL"},
      {{"", 307, "Location: /elsewhere\r\n"}, "redirects"},
      {{delta_event({{"content", "Half"}}) + "data: {\"error\": \"Out of memory\"}\n\n"}, "Out of memory"},
      {{delta_event({{"content", "Half"}}, "content_filter")}, "content filter"},
  }));
  Chat chat({reply});
  CHECK_THROWS_WITH(chat.next(), has(cause));
  CHECK(chat.server.requests().size() == 1);
}

TEST_CASE("A server that rejects tools is asked without them from then on") {
  Chat chat({GENERATE(refuses(400, "Bad request"), refuses(500, "tools param requires --jinja flag")), says("Hi")});
  chat.next();
  chat.next();
  CHECK_FALSE(chat.sent(1).contains("tools"));
  CHECK_FALSE(chat.sent(2).contains("tools"));
}

TEST_CASE("A model that refuses tools with reasoning is asked without reasoning, and then without tools") {
  const ScriptedReply refusal = refuses(400, "Function tools with reasoning_effort are not supported");
  Chat chat({refusal, refusal, says("Hi")});
  chat.next();
  CHECK(chat.sent(1)["reasoning_effort"] == "none");
  CHECK(chat.sent(1).contains("tools"));
  CHECK_FALSE(chat.sent(2).contains("reasoning_effort"));
  CHECK_FALSE(chat.sent(2).contains("tools"));
}

TEST_CASE("The deadline ends a stalled stream, and the wait before a retry") {
  Chat chat({GENERATE(ScriptedReply{.hangs = true}, ScriptedReply{"", 429, "Retry-After: 100\r\n"})});
  CHECK_THROWS_WITH(chat.next(Deadline::after(std::chrono::milliseconds(200))), has("out of time"));
}

TEST_CASE("Missing and malformed model settings say what to set") {
  CHECK_THROWS_WITH(host::ChatCompletions({}), has("SQLSCOUT_MODEL is not set"));
  CHECK_THROWS_WITH(host::ChatCompletions({.name = "m"}), has("OPENAI_BASE_URL is not set"));
  CHECK_THROWS_WITH(host::ChatCompletions({.name = "m", .openai_base_url = "localhost/v1"}), has("http://"));
  const StandInModel server({says("Hi")});
  ModelSettings settings = server.settings();
  settings.openai_api_key = "a\r\nX-Other: b";
  CHECK_THROWS_WITH(host::ChatCompletions(settings).reply({}, {}, Deadline::after(std::chrono::seconds(30))),
                    has("line break"));
}

}  // namespace
}  // namespace sqlscout::test
