#include "harness/catch.hpp"
#include "harness/stand_in_chat.hpp"

namespace sqlscout::test {
namespace {

ScriptedReply reasoned_call() {
  return typed_events(R"([
    {"type": "response.created", "response": {"error": null}},
    {"type": "response.reasoning_summary_text.delta", "delta": "Count them."},
    {"type": "response.output_item.done", "item": {"type": "reasoning", "id": "r", "summary": [], "encrypted_content": "e"}},
    {"type": "response.output_text.delta", "delta": "Look"},
    {"type": "response.output_text.delta", "delta": "ing."},
    {"type": "response.output_item.done", "item": {"type": "message", "id": "m", "role": "assistant",
                                                   "content": [{"type": "output_text", "text": "Looking."}]}},
    {"type": "response.function_call_arguments.delta", "delta": "{oops"},
    {"type": "response.output_item.done", "item": {"type": "function_call", "id": "f", "call_id": "c", "name": "query",
                                                   "arguments": "{oops"}},
    {"type": "response.completed", "response": {"usage": {"input_tokens": 50, "output_tokens": 9}}}])");
}

TEST_CASE("Responses: a request has flat tools and instructions, and is not stored") {
  Chat chat({reasoned_call()}, ModelApi::responses);
  chat.messages.insert(chat.messages.begin(), {host::Role::system, "Be brief."});
  const host::ModelReply reply = chat.next();
  CHECK_THAT(chat.server.requests().at(0).head,
             has("POST /v1/responses ") && has("Bearer stand-in-key\r\n") && !has("anthropic"));
  CHECK(chat.sent(0) ==
        Json::parse(R"({"model": "stand-in", "stream": true, "store": false, "instructions": "Be brief.",
    "input": [{"role": "user", "content": "Hello"}], "include": ["reasoning.encrypted_content"],
    "reasoning": {"summary": "auto"}, "tools": [{"type": "function", "name": "query", "description": "Runs SQL.",
    "parameters": {"type": "object", "properties": {}}, "strict": false}]})"));
  CHECK(reply.message.text == "Looking.");
  CHECK(reply.message.calls.at(0).arguments == "{oops");
  CHECK(chat.heard == "Looking.");
  CHECK(chat.thoughts == "Count them.");
  CHECK(reply.usage.input_tokens == 50);
  CHECK(reply.usage.output_tokens == 9);
}

TEST_CASE("Responses: encrypted reasoning goes back with the items that it led to") {
  Chat chat({reasoned_call()}, ModelApi::responses);
  chat.next();
  chat.next();
  CHECK(chat.sent(1)["input"] == Json::parse(R"([{"role": "user", "content": "Hello"},
    {"type": "reasoning", "id": "r", "summary": [], "encrypted_content": "e"},
    {"type": "message", "id": "m", "role": "assistant", "content": [{"type": "output_text", "text": "Looking."}]},
    {"type": "function_call", "id": "f", "call_id": "c", "name": "query", "arguments": "{}"},
    {"type": "function_call_output", "call_id": "c", "output": "Rows"}])"));
}

TEST_CASE("Responses: reasoning is left out for another model, after an edit, and when it is refused") {
  const std::string reason = GENERATE("model", "edit", "refusal");
  Chat chat({reasoned_call(),
             reason == "refusal" ? refuses(400, "The encrypted content could not be verified.") : reasoned_call(),
             reasoned_call()},
            ModelApi::responses);
  chat.next();
  if (reason == "model") chat.model = host::open_model(chat.server.settings(ModelApi::responses), "another");
  if (reason == "edit") chat.messages[1].text = "Edited.";
  chat.next();
  const Json input = chat.last_sent()["input"];
  REQUIRE(input.size() == 4);
  CHECK(input[1] == Json{{"role", "assistant"}, {"content", chat.messages[1].text}});
  CHECK(input[2] == Json::parse(R"({"type": "function_call", "call_id": "c", "name": "query", "arguments": "{}"})"));
}

TEST_CASE("Responses: a model that does not reason is asked without reasoning") {
  Chat chat({refuses(400, "Unsupported parameter: 'reasoning.summary'"),
             refuses(400, "Encrypted content is not supported with this model."), reasoned_call()},
            ModelApi::responses);
  chat.next();
  CHECK_FALSE(chat.sent(2).contains("reasoning"));
  CHECK_FALSE(chat.sent(2).contains("include"));
  CHECK(chat.sent(2).contains("tools"));
}

TEST_CASE("Responses: a stream that stops early, or fails for a passing reason, is retried") {
  const char* const events =
      GENERATE(R"([{"type": "response.output_text.delta", "delta": "Half"}])",
               R"([{"type": "error", "code": "rate_limit_exceeded", "message": "Slow down"}])",
               R"([{"type": "response.failed", "response": {"error": {"code": "server_error", "message": "Oh"}}}])");
  CHECK(Chat({typed_events(events), reasoned_call()}, ModelApi::responses).next().message.text == "Looking.");
}

TEST_CASE("Responses: each way to end is told apart") {
  const auto ending = [](const std::string& event) {
    return Chat({typed_events(R"([{"type": "response.output_text.delta", "delta": "Half"}, )" + event + "]")},
                ModelApi::responses)
        .next();
  };
  const host::ModelReply cut =
      ending(R"({"type": "response.incomplete", "response": {"incomplete_details": {"reason": "max_output_tokens"}}})");
  CHECK(cut.cut_short);
  CHECK(cut.message.text == "Half");
  CHECK_THROWS_WITH(
      ending(R"({"type": "response.incomplete", "response": {"incomplete_details": {"reason": "content_filter"}}})"),
      has("content filter"));
  CHECK_THROWS_AS(
      ending(
          R"({"type": "response.failed", "response": {"error": {"message": "Your input exceeds the context window"}}})"),
      host::ContextTooLong);
}

TEST_CASE("Responses: a server may ignore streaming") {
  Chat chat(
      {{R"({"status": "completed", "error": null, "output": [{"type": "message", "content": [{"text": "Two"}]}]})"}},
      ModelApi::responses);
  CHECK(chat.next().message.text == "Two");
  CHECK(chat.heard == "Two");
}

}  // namespace
}  // namespace sqlscout::test
