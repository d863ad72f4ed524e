#include "host/models/written_calls.hpp"

#include "harness/catch.hpp"

namespace sqlscout::test {
namespace {

// The text that is left, then each call.
std::string after_taking_calls(const std::string& text, const std::string& rows = "") {
  const std::vector<host::Tool> tools{{"query", "", R"({"properties": {"sql": {"type": "string"}}})"}};
  const std::vector<host::Message> sent{{host::Role::tool, rows}};
  host::Message message{host::Role::assistant, text};
  host::take_written_calls(message, sent, tools);
  for (const host::ToolCall& call : message.calls) message.text += "|" + call.name + call.arguments;
  return message.text;
}

TEST_CASE("Calls written as text are recognised in the forms that local models use") {
  const auto [text, taken] = GENERATE(table<std::string, std::string>({
      {R"(Let me see.<tool_call>{"name": "query", "arguments": {"n": 1}}</tool_call>)", R"(Let me see.|query{"n":1})"},
      {R"(<tool_call> {"name": "query", "parameters": {"n": 1}})", R"(|query{"n":1})"},
      {R"(<tool_call>{"name": "query", "arguments": "{\"n\":1}"}</tool_call>)", R"(|query{"n":1})"},
      {R"(<tool_call>[{"name": "a"}, {"name": "b"}]</tool_call>)", "|a{}|b{}"},
      {R"(<tool_call>{"name": "a", "arguments": {"s": "`"}}</tool_call><tool_call>{"name": "b"})",
       R"(|a{"s":"`"}|b{})"},
      {"<tool_call>\n<function=query>\n<parameter=sql>\n7\n</parameter>\n<parameter=n>\n7\n</parameter>\n</"
       "function>\n</tool_call>",
       R"(|query{"n":7,"sql":"7"})"},
      {R"(<tool_call>{"name": "query", "arguments": {oops</tool_call>)",
       R"(|query{"name": "query", "arguments": {oops)"},
  }));
  CHECK(after_taking_calls(text) == taken);
}

TEST_CASE("A call that is only quoted stays text") {
  const std::string call = R"(<tool_call>{"name": "query"}</tool_call>)";
  for (const std::string& text : {"It is `" + call + "`.", "```\n" + call + "\n```", std::string("A <tool_call> tag"),
                                  std::string("<tool_call>")}) {
    CHECK(after_taking_calls(text) == text);
  }
  const std::string rows = GENERATE(R"(1,"<tool_call>{""name"":""query""}</tool_call>")",
                                    R"([["<tool_call>{\"name\": \"query\"}</tool_call>"]])");
  CHECK(after_taking_calls("The comment is " + call, rows) == "The comment is " + call);
}

}  // namespace
}  // namespace sqlscout::test
