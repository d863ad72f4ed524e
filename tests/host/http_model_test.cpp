#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <random>
#include <thread>

#include "harness/catch.hpp"
#include "harness/scratch_file.hpp"
#include "harness/stand_in_chat.hpp"
#include "host/models/endpoint.hpp"
#include "support/http_client.hpp"

namespace sqlscout::test {
namespace {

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

TEST_CASE("The deadline ends a stalled stream, and the wait before a retry") {
  Chat chat({GENERATE(ScriptedReply{.hangs = true}, ScriptedReply{"", 429, "Retry-After: 100\r\n"})});
  CHECK_THROWS_WITH(chat.next(Deadline::after(std::chrono::milliseconds(200))), has("out of time"));
}

TEST_CASE("The listener is told when a stream starts again") {
  Chat chat({{delta_event({{"content", "Half"}}) + "data: {\"error\": {\"code\": 502, \"message\": \"Upstream\"}}\n\n",
              200, "Retry-After: 0\r\n"},
             says("Whole")});
  CHECK(chat.next().message.text == "Whole");
  CHECK(chat.heard == "Half|Whole");
}

TEST_CASE("Cancelling ends a request in mid-stream, and the model can be asked again") {
  Chat chat({{.body = delta_event({{"content", "Half"}}), .hangs = true}, says("Whole")});
  std::stop_source stop;
  const host::ReplyListener listener{.text = [&](std::string_view) { stop.request_stop(); }};
  CHECK_THROWS_WITH(
      chat.model->reply(chat.messages, {}, Deadline::after(std::chrono::hours(1), stop.get_token()), listener),
      "Cancelled.");
  CHECK(chat.next().message.text == "Whole");
}

TEST_CASE("Cancelling ends the wait before a retry") {
  Chat chat({{"", 429, "Retry-After: 100\r\n"}});
  std::stop_source stop;
  const std::jthread user([&] {
    while (chat.server.requests().empty()) std::this_thread::sleep_for(std::chrono::milliseconds(20));
    stop.request_stop();
  });
  CHECK_THROWS_WITH(chat.next(Deadline::after(std::chrono::hours(1), stop.get_token())), "Cancelled.");
  CHECK(chat.server.requests().size() == 1);
}

TEST_CASE("A request that is too long is known as such, and not sent again") {
  const ModelApi api = GENERATE(ModelApi::chat, ModelApi::responses, ModelApi::anthropic);
  Chat chat(
      {GENERATE(refuses(400, "This model's maximum context length is 8192 tokens, with your tools"),
                refuses(400, "Your input exceeds the context window of this model."),
                refuses(400, "prompt is too long: 213462 tokens > 200000 maximum"),
                refuses(400, "The input token count (1196265) exceeds the maximum number of tokens allowed"),
                refuses(400, "Range of input length should be [1, 30720]"),
                refuses(500, "the request exceeds the available context size, try increasing it"), refuses(413, "?"),
                ScriptedReply{"data: {\"error\": \"Requested tokens (9000) exceed context window of 8192\"}\n\n"})},
      api);
  CHECK_THROWS_AS(chat.next(), host::ContextTooLong);
  CHECK(chat.server.requests().size() == 1);
}

TEST_CASE("A rate limit on tokens is not taken for a full context") {
  Chat chat({refuses(429, "Too many tokens this minute; reduce the length of your prompts"), says("Hi")});
  CHECK(chat.next().message.text == "Hi");
}

TEST_CASE("Events of any shape give a reply that can be sent back, or an error") {
  const auto [api, events] = GENERATE(table<ModelApi, std::string>({
      {ModelApi::chat, R"([{"type": "", "usage": {"prompt_tokens": 1}, "choices": [{"finish_reason": "stop", "delta": {
         "content": "a", "reasoning_content": "b", "tool_calls": [{"index": 0, "id": "c", "extra_content": {"d": 1},
         "function": {"name": "query", "arguments": "{}"}}]}}]}])"},
      {ModelApi::responses, R"([{"type": "response.output_item.done", "item": {"type": "function_call", "call_id": "c",
         "name": "query", "arguments": "{}"}}, {"type": "response.output_item.done", "item": {"type": "message",
         "content": [{"text": "a"}]}}, {"type": "response.completed", "response": {"usage": {"input_tokens": 1}}}])"},
      {ModelApi::anthropic, R"([{"type": "content_block_start", "index": 0, "content_block": {"type": "tool_use",
         "id": "c", "name": "query", "input": {}}}, {"type": "content_block_delta", "index": 0, "delta": {
         "partial_json": "{}"}}, {"type": "message_delta", "delta": {"stop_reason": "tool_use"},
         "usage": {"input_tokens": 1}}])"},
  }));
  const Json oddities = Json::parse(R"([null, true, -1, 1e300, 18446744073709551615, "", "{", [], [[]], {}])");
  const Json leaves = Json::parse(events).flatten();
  std::mt19937 random(1);
  std::vector<ScriptedReply> script(60, {.headers = "X-Should-Retry: false\r\n"});
  for (ScriptedReply& reply : script) {
    Json changed = Json::parse(events);
    Json::json_pointer place(std::next(leaves.begin(), static_cast<long>(random() % leaves.size())).key());
    while (random() % 3 == 0 && !place.parent_pointer().empty()) place.pop_back();
    changed[place] = oddities[random() % oddities.size()];
    for (const Json& event : changed) reply.body += "data: " + event.dump() + "\n\n";
  }
  Chat chat(script, api);
  std::size_t replies = 0;
  for (std::size_t i = 0; i < script.size(); ++i) {
    if (chat.messages.size() > 5) chat.messages.erase(chat.messages.begin() + 1, chat.messages.end() - 2);
    try {
      const host::Usage usage = chat.next().usage;
      CHECK(usage.input_tokens < 10'000);
      ++replies;
    } catch (const Error& error) {
      CHECK(error.kind() == ErrorKind::model);
    }
  }
  CHECK(replies > script.size() / 2);
}

TEST_CASE("A server that read only part of a request is noticed") {
  const int tokens_read = GENERATE(4096, 9000);
  Chat chat(
      {{fmt::format("data: {}\n\n", Json{{"usage", {{"prompt_tokens", tokens_read}}}}.dump()) + says("Hi").body}});
  chat.messages[0].text = std::string(40'000, 'a');
  const ScratchFile log;
  const int terminal = ::dup(STDERR_FILENO);
  const int file = ::open(log.path().c_str(), O_WRONLY | O_CLOEXEC);
  ::dup2(file, STDERR_FILENO);
  CHECK_NOTHROW(chat.next());
  ::dup2(terminal, STDERR_FILENO);
  ::close(terminal);
  ::close(file);
  CHECK(log.text().contains("OLLAMA_CONTEXT_LENGTH") == (tokens_read == 4096));
}

TEST_CASE("Requests go through the proxy, unless no_proxy names the server") {
  const StandInModel proxy({says("By proxy")});
  Chat chat({says("Direct")});
  const char* const former = std::getenv("http_proxy");
  const std::string restored = former == nullptr ? "" : former;
  ::setenv("http_proxy", proxy.settings().anthropic_base_url.c_str(), 1);
  CHECK(chat.next().message.text == "Direct");
  ::setenv("no_proxy", "elsewhere", 1);
  CHECK(chat.next().message.text == "By proxy");
  ::setenv("http_proxy", restored.c_str(), 1);
  ::setenv("no_proxy", "127.0.0.1", 1);
  CHECK_THAT(proxy.requests().at(0).head, has("POST " + chat.server.settings().openai_base_url + "/chat/completions "));
}

TEST_CASE("A key cannot add a header") {
  Chat chat({says("Hi")});
  ModelSettings settings = chat.server.settings();
  settings.openai_api_key = "a\r\nX-Other: b";
  chat.model = host::open_model(settings, "m");
  CHECK_THROWS_WITH(chat.next(), has("line break"));
}

// These only read settings, and send nothing.
TEST_CASE("The address follows from the settings, and a provider's own only from its own models") {
  const auto url = [](const ModelSettings& settings) { return host::find_endpoint(settings, settings.name).url; };
  CHECK(url({.name = "gpt-5", .openai_api_key = "k", .anthropic_api_key = "k"}) ==
        "https://api.openai.com/v1/responses");
  CHECK(url({.name = "claude-x", .openai_api_key = "k", .anthropic_api_key = "k"}) ==
        "https://api.anthropic.com/v1/messages");
  CHECK(url({.name = "claude-x", .openai_base_url = " http://h/v1/ ", .anthropic_api_key = "k"}) ==
        "http://h/v1/chat/completions");
  CHECK(url({.name = "m", .openai_base_url = "http://h/chat/completions?v=1"}) == "http://h/chat/completions?v=1");
  CHECK(url({.name = "m", .openai_base_url = "http://h/v1", .api = ModelApi::responses}) == "http://h/v1/responses");
  CHECK(url({.name = "m", .anthropic_base_url = "http://h/v1"}) == "http://h/v1/messages");
  for (const char* name : {"deepseek-chat", "gpt-oss-20b", "olmo"}) {
    CHECK_THROWS_WITH(url({.name = name, .openai_api_key = "k", .anthropic_api_key = "k"}),
                      has("OPENAI_BASE_URL is not set"));
  }
  CHECK_THROWS_WITH(url({}), has("SQLSCOUT_MODEL is not set"));
  CHECK_THROWS_WITH(url({.name = "gpt-5"}), has("OPENAI_API_KEY is not set"));
  CHECK_THROWS_WITH(url({.name = "claude-x", .openai_api_key = "k"}), has("ANTHROPIC_API_KEY is not set"));
  CHECK_THROWS_WITH(url({.name = "m", .openai_base_url = "localhost/v1"}), has("http://"));
  CHECK_THROWS_WITH(url({.name = "m", .openai_base_url = "http://h", .options = "temperature=0"}),
                    has("a JSON object"));
  CHECK_THROWS_WITH(url({.name = "m", .openai_base_url = "http://h", .options = R"({"stream": 0})"}),
                    has("cannot set stream"));
}

}  // namespace
}  // namespace sqlscout::test
