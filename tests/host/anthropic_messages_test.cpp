#include "harness/catch.hpp"
#include "harness/stand_in_chat.hpp"

namespace sqlscout::test {
namespace {

ScriptedReply thoughtful_calls() {
  return typed_events(R"([
    {"type": "message_start", "message": {"usage": {"input_tokens": 5, "cache_creation_input_tokens": 20,
                                                    "cache_read_input_tokens": 100, "output_tokens": 1}}},
    {"type": "content_block_start", "index": 0, "content_block": {"type": "thinking", "thinking": ""}},
    {"type": "content_block_delta", "index": 0, "delta": {"type": "thinking_delta", "thinking": " Count them. "}},
    {"type": "content_block_delta", "index": 0, "delta": {"type": "signature_delta", "signature": "s"}},
    {"type": "content_block_stop", "index": 0},
    {"type": "ping"},
    {"type": "content_block_start", "index": 1, "content_block": {"type": "text", "text": ""}},
    {"type": "content_block_delta", "index": 1, "delta": {"type": "text_delta", "text": "Looking."}},
    {"type": "content_block_start", "index": 2, "content_block": {"type": "redacted_thinking", "data": "d"}},
    {"type": "content_block_start", "index": 3, "content_block": {"type": "tool_use", "id": "a", "name": "query", "input": {}}},
    {"type": "content_block_delta", "index": 3, "delta": {"type": "input_json_delta", "partial_json": "{\"n\""}},
    {"type": "content_block_delta", "index": 3, "delta": {"type": "input_json_delta", "partial_json": ":1}"}},
    {"type": "content_block_start", "index": 4, "content_block": {"type": "tool_use", "id": "b", "name": "query", "input": {}}},
    {"type": "content_block_delta", "index": 4, "delta": {"type": "input_json_delta", "partial_json": ""}},
    {"type": "message_delta", "delta": {"stop_reason": "tool_use"},
     "usage": {"input_tokens": 7, "cache_read_input_tokens": null, "output_tokens": 40}},
    {"type": "message_stop"}])");
}

TEST_CASE("Anthropic: a request has its own headers, a token limit and no temperature") {
  Chat chat({thoughtful_calls()}, ModelApi::anthropic);
  chat.messages.insert(chat.messages.begin(), {host::Role::system, "Be brief."});
  const host::ModelReply reply = chat.next();
  CHECK_THAT(chat.server.requests().at(0).head, has("POST /v1/messages ") &&
                                                    has("x-api-key: anthropic-stand-in-key\r\n") &&
                                                    has("anthropic-version: 2023-06-01\r\n") && !has("Authorization"));
  CHECK(chat.sent(0) == Json::parse(R"({"model": "stand-in", "stream": true, "max_tokens": 16000, "system": "Be brief.",
    "messages": [{"role": "user", "content": [{"type": "text", "text": "Hello", "cache_control": {"type": "ephemeral"}}]}],
    "thinking": {"type": "adaptive"},
    "tools": [{"name": "query", "description": "Runs SQL.", "input_schema": {"type": "object", "properties": {}}}]})"));
  CHECK(reply.message.text == "Looking.");
  CHECK(reply.message.calls.at(0).arguments == R"({"n":1})");
  CHECK(reply.message.calls.at(1).arguments == "{}");
  CHECK(chat.heard == "Looking.");
  CHECK(chat.thoughts == " Count them. ");
  CHECK(reply.usage.input_tokens == 127);
  CHECK(reply.usage.output_tokens == 40);
}

TEST_CASE("Anthropic: thinking goes back untouched, and all results in one user message") {
  Chat chat({thoughtful_calls()}, ModelApi::anthropic);
  chat.next();
  chat.messages.back().is_error = true;
  chat.next();
  CHECK(chat.sent(1)["messages"] == Json::parse(R"([{"role": "user", "content": [{"type": "text", "text": "Hello"}]},
    {"role": "assistant", "content": [{"type": "thinking", "thinking": " Count them. ", "signature": "s"},
      {"type": "text", "text": "Looking."}, {"type": "redacted_thinking", "data": "d"},
      {"type": "tool_use", "id": "a", "name": "query", "input": {"n": 1}},
      {"type": "tool_use", "id": "b", "name": "query", "input": {}}]},
    {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "a", "content": "Rows", "is_error": false},
      {"type": "tool_result", "tool_use_id": "b", "content": "Rows", "is_error": true,
       "cache_control": {"type": "ephemeral"}}]}])"));
}

TEST_CASE("Anthropic: thinking whose signature is refused is left out") {
  Chat chat({thoughtful_calls(), refuses(400, "Invalid `signature` in `thinking` block"), thoughtful_calls()},
            ModelApi::anthropic);
  chat.next();
  chat.next();
  CHECK_THAT(chat.sent(2)["messages"].dump(), !has("thinking") && has("Looking.") && has(R"("input":{"n":1})"));
}

TEST_CASE("Anthropic: older models are asked without adaptive thinking, or with the user's budget") {
  Chat chat({refuses(400, "adaptive thinking is not supported on this model"), refuses(400, "max_tokens: 16000 > 8192"),
             thoughtful_calls()},
            ModelApi::anthropic);
  chat.next();
  CHECK_FALSE(chat.sent(2).contains("thinking"));
  CHECK(chat.sent(2)["max_tokens"] == 4096);

  const std::string budget = R"({"type": "enabled", "budget_tokens": 2000})";
  Chat budgeted({thoughtful_calls()}, ModelApi::anthropic, R"({"thinking": )" + budget + "}");
  budgeted.next();
  CHECK(budgeted.sent(0)["thinking"] == Json::parse(budget));
}

TEST_CASE("Anthropic: overload and a broken stream are retried") {
  Chat chat(
      {GENERATE(refuses(529, "Overloaded"),
                typed_events(R"([{"type": "error", "error": {"type": "overloaded_error", "message": "Busy"}}])"),
                typed_events(R"([{"type": "content_block_start", "index": 0, "content_block": {"type": "text"}}])"),
                typed_events(R"([{"type": "content_block_delta", "index": 0}, {"type": "message_stop"}])")),
       thoughtful_calls()},
      ModelApi::anthropic);
  CHECK(chat.next().message.calls.size() == 2);
}

TEST_CASE("Anthropic: each stop reason is told apart, and a server may ignore streaming") {
  const auto stopping = [](const std::string& reason) {
    const std::string body = R"({"content": [{"type": "text", "text": "Two"}], "stop_reason": ")" + reason + "\"}";
    return Chat({{body}}, ModelApi::anthropic).next();
  };
  CHECK(stopping("end_turn").message.text == "Two");
  CHECK_FALSE(stopping("stop_sequence").cut_short);
  CHECK(stopping("max_tokens").cut_short);
  CHECK(stopping("pause_turn").cut_short);
  CHECK_THROWS_WITH(stopping("refusal"), has("declined"));
  CHECK_THROWS_AS(stopping("model_context_window_exceeded"), host::ContextTooLong);
}

TEST_CASE("Anthropic: an empty reply is not sent back") {
  Chat chat({typed_events(R"([{"type": "message_stop"}])")}, ModelApi::anthropic);
  chat.next();
  chat.messages.push_back({.text = "Go on"});
  chat.next();
  REQUIRE(chat.sent(1)["messages"].size() == 1);
  CHECK(chat.sent(1)["messages"][0]["content"].size() == 2);
}

}  // namespace
}  // namespace sqlscout::test
