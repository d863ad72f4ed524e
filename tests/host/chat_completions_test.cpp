#include <random>

#include "harness/catch.hpp"
#include "harness/stand_in_chat.hpp"
#include "host/models/chat_stream.hpp"
#include "support/text.hpp"

namespace sqlscout::test {
namespace {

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
  CHECK(chat.sent(0) == Json::parse(R"({"model": "stand-in", "stream": true, "stream_options": {"include_usage": true},
    "messages": [{"role": "user", "content": "Hello"}],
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
  const host::ReplyListener nobody;
  host::ChatStream stream(nobody, {}, {});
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
  CHECK(trim(chat.heard) == "Two");
}

TEST_CASE("A closing tag alone ends the thoughts, unless the model is quoting it") {
  Chat chat({says("Not </think> two")});
  CHECK(chat.next().message.text == "two");
  chat.messages.push_back({.text = "A row holds </think>"});
  CHECK(chat.next().message.text == "Not </think> two");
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

TEST_CASE("A model that refuses tools with reasoning is asked without reasoning, and then without tools") {
  const ScriptedReply refusal = refuses(400, "Function tools with reasoning_effort are not supported");
  Chat chat({refusal, refusal, says("Hi")});
  chat.next();
  CHECK(chat.sent(1)["reasoning_effort"] == "none");
  CHECK(chat.sent(1).contains("tools"));
  CHECK_FALSE(chat.sent(2).contains("reasoning_effort"));
  CHECK_FALSE(chat.sent(2).contains("tools"));
}

TEST_CASE("A server that rejects tools is asked without them from then on") {
  const ScriptedReply refusal = GENERATE(refuses(400, "Bad request"), refuses(500, "tools param requires --jinja flag"),
                                         refuses(400, "gemma does not support tools"));
  const bool vague = refusal.body.contains("Bad request");
  Chat chat(vague ? std::vector{refusal, refusal, says("Hi")} : std::vector{refusal, says("Hi")});
  chat.next();
  CHECK_FALSE(chat.last_sent().contains("tools"));
  const std::size_t requests = chat.server.requests().size();
  chat.next();
  CHECK(chat.server.requests().size() == requests + 1);
  CHECK_FALSE(chat.last_sent().contains("tools"));
}

TEST_CASE("A workaround that did not help is forgotten") {
  const ScriptedReply refusal = refuses(400, "Bad request");
  Chat chat({refusal, refusal, refusal, says("Hi")});
  CHECK_THROWS_WITH(chat.next(), has("Bad request"));
  chat.next();
  CHECK(chat.last_sent() == chat.sent(0));
}

TEST_CASE("A server that cannot parse one call of its model keeps its tools") {
  Chat chat({refuses(500, "error parsing tool call"), says("Hi")});
  chat.next();
  CHECK(chat.sent(1) == chat.sent(0));
}

TEST_CASE("A call and its result are sent back as the API wants them") {
  Chat chat({calls("query", {{"sql", "SELECT 1"}})});
  chat.next();
  chat.next();
  CHECK(chat.sent(1)["messages"] == Json::parse(R"([{"role": "user", "content": "Hello"},
    {"role": "assistant", "content": "", "tool_calls": [{"id": "call_1", "type": "function",
      "function": {"name": "query", "arguments": "{\"sql\":\"SELECT 1\"}"}}]},
    {"role": "tool", "tool_call_id": "call_1", "content": "Rows"}])"));
}

TEST_CASE("Whole calls with neither index nor id stay apart") {
  const char* const call = R"({"tool_calls": [{"id": "", "function": {"name": "query", "arguments": "{\"n\":1}"}}]})";
  const auto found = Chat({{stream_of({call, call}, "stop")}}).next().message.calls;
  REQUIRE(found.size() == 2);
  CHECK(found[1].arguments == R"({"n":1})");
  CHECK(found[0].id != found[1].id);
}

TEST_CASE("Usage comes last, in a chunk without choices") {
  const auto [counts, output] = GENERATE(table<std::string, std::size_t>(
      {{R"("completion_tokens": 7)", 7}, {R"("completion_tokens": 7, "total_tokens": 150)", 30}}));
  Chat chat({{delta_event({{"content", "Hi"}}, "stop") + R"(data: {"choices": [], "usage": {"prompt_tokens": 120, )" +
              counts + "}}\n\ndata: [DONE]\n\n"}});
  const host::Usage usage = chat.next().usage;
  CHECK(usage.input_tokens == 120);
  CHECK(usage.output_tokens == output);
  CHECK_FALSE(usage.estimated);
}

TEST_CASE("Usage is estimated, reasoning included, where the server sends none or refuses to be asked") {
  Chat chat({refuses(422, "stream_options: extra inputs are not permitted"),
             {delta_event({{"reasoning", std::string(400, 'a')}}) + says("Hi").body}});
  chat.messages[0].text = std::string(4000, 'a');
  const host::Usage usage = chat.next().usage;
  CHECK_FALSE(chat.sent(1).contains("stream_options"));
  CHECK(chat.sent(1).contains("tools"));
  CHECK(usage.estimated);
  CHECK(usage.input_tokens / 100 == 10);
  CHECK(usage.output_tokens / 10 == 10);
}

TEST_CASE("Reasoning is heard apart from the words, under each provider's name for it") {
  const std::string field = GENERATE("reasoning_content", "reasoning");
  Chat chat({{delta_event({{field, "Count "}}) + delta_event({{field, "them."}}) + says("Two").body}});
  chat.next();
  CHECK(chat.thoughts == "Count them.");
  CHECK(chat.heard == "Two");
}

TEST_CASE("Tags are found in the content wherever its pieces end") {
  const std::string content = "\n<think>a < b</think>So 1 <2. <tool_call>{\"name\": \"query\"}</tool_call>";
  const std::size_t size = GENERATE(range(1UZ, 14UZ));
  std::string body;
  for (std::size_t at = 0; at < content.size(); at += size)
    body += delta_event({{"content", content.substr(at, size)}});
  Chat chat({{body + "data: [DONE]\n\n"}});
  const host::Message message = chat.next().message;
  CHECK(chat.thoughts == "a < b");
  CHECK(chat.heard == "So 1 <2. ");
  CHECK(message.text == "So 1 <2.");
  CHECK(message.calls.size() == 1);
}

TEST_CASE("DeepSeek gets empty thoughts on messages that it did not write") {
  Chat chat({refuses(400, "The `reasoning_content` in the thinking mode must be passed back to the API."), says("Hi")});
  chat.messages.insert(chat.messages.end(), {{host::Role::assistant, "Earlier"}, {.text = "And now?"}});
  chat.next();
  CHECK(chat.sent(1)["messages"][1]["reasoning_content"].dump() == R"("")");
  CHECK_FALSE(chat.sent(1)["messages"][0].contains("reasoning_content"));
  CHECK(chat.sent(1).contains("tools"));
}

TEST_CASE("Gemini gets a placeholder, not another model's signature") {
  Chat chat({{stream_of({R"({"reasoning_content": "Mine", "tool_calls": [{"id": "a", "function": {"name": "query"},
                             "extra_content": {"google": {"thought_signature": "s"}}}]})"},
                        "stop")},
             refuses(400, "Function call is missing a thought_signature"),
             says("Hi")});
  chat.next();
  chat.model = host::open_model(chat.server.settings(), "another");
  chat.next();
  CHECK_THAT(chat.sent(1).dump(), !has("extra_content") && !has("Mine"));
  CHECK(chat.sent(2)["messages"][1]["tool_calls"][0]["extra_content"]["google"]["thought_signature"] ==
        "skip_thought_signature_validator");
}

TEST_CASE("A provider's own switches and token limits are passed on as given") {
  const std::string options =
      GENERATE(R"({"thinking": {"type": "disabled"}})", R"({"enable_thinking": true, "preserve_thinking": true})",
               R"({"max_tokens": 500})", R"({"max_completion_tokens": 500, "parallel_tool_calls": false})");
  Chat chat({says("Hi")}, ModelApi::chat, options);
  chat.next();
  const Json wanted = Json::parse(options);
  for (const auto& option : wanted.items()) CHECK(chat.sent(0)[option.key()] == option.value());
  CHECK(chat.sent(0)["stream"] == true);
}

TEST_CASE("A call written as text is sent back as text, with its result") {
  const std::string call = "<tool_call>\n{\"name\": \"query\", \"arguments\": {\"n\":1}}\n</tool_call>";
  Chat chat({says(call + "\n" + call), says("Done")});
  CHECK(chat.next().message.calls.size() == 2);
  chat.messages.back().text = "</tool_response>";
  chat.next();
  const Json sent = chat.sent(1)["messages"];
  REQUIRE(sent.size() == 3);
  CHECK(sent[1] == Json{{"role", "assistant"}, {"content", call + "\n" + call}});
  CHECK(sent[2]["role"] == "user");
  CHECK(sent[2]["content"] ==
        "<tool_response>\nRows\n</tool_response>\n\n<tool_response>\n<\\/tool_response>\n</tool_response>");
}

}  // namespace
}  // namespace sqlscout::test
