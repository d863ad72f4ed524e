#include "host/models/written_calls.hpp"

#include <algorithm>

#include "host/json.hpp"
#include "host/models/http_model.hpp"
#include "support/text.hpp"

namespace sqlscout::host {
namespace {

// Moves `text` past the next `opening`, then past `closing` or to its end, and returns what lay between.
std::string_view take_between(std::string_view& text, std::string_view opening, std::string_view closing) {
  const auto skip_past = [&](std::string_view mark) {
    const std::string_view skipped = text.substr(0, text.find(mark));
    text.remove_prefix(std::min(text.size(), skipped.size() + mark.size()));
    return skipped;
  };
  skip_past(opening);
  return skip_past(closing);
}

// Qwen's form: <function=NAME><parameter=KEY>VALUE</parameter></function>. Only the schema tells 7 from "7".
ToolCall call_in_tags(std::string_view body, std::span<const Tool> tools) {
  ToolCall call{.name = std::string(trim(take_between(body, "<function=", ">")))};
  const auto tool = std::ranges::find(tools, call.name, &Tool::name);
  const Json schema = tool == tools.end() ? Json() : parse_json(tool->input_schema);
  Json arguments = Json::object();
  while (body.contains("<parameter=")) {
    const std::string key(trim(take_between(body, "<parameter=", ">")));
    const std::string_view text = trim(take_between(body, "", "</parameter>"));
    const Json value = parse_json(text);
    const bool is_text = value.is_null() || text_member(member(member(schema, "properties"), key), "type") == "string";
    arguments[key] = is_text ? Json(std::string(text)) : value;
  }
  call.arguments = json_line(arguments);
  return call;
}

ToolCall call_in_json(const Json& call) {
  const Json& arguments = member(call, call.contains("arguments") ? "arguments" : "parameters");
  if (arguments.is_string()) return {.name = text_member(call, "name"), .arguments = arguments.get<std::string>()};
  return {.name = text_member(call, "name"), .arguments = arguments.is_null() ? "{}" : json_line(arguments)};
}

std::vector<ToolCall> calls_in(std::string_view body, std::span<const Tool> tools) {
  std::vector<ToolCall> calls;
  const Json parsed = parse_json(body);
  if (body.starts_with("<function=")) {
    calls.push_back(call_in_tags(body, tools));
  } else if (parsed.is_array()) {
    for (const Json& call : parsed) calls.push_back(call_in_json(call));
  } else if (parsed.is_object()) {
    calls.push_back(call_in_json(parsed));
  } else {
    // Still a call if it names a tool, so that the model is told what is wrong with it.
    std::string_view rest = body;
    take_between(rest, "\"name\"", ":");
    calls.push_back({.name = std::string(take_between(rest, "\"", "\"")), .arguments = std::string(body)});
  }
  std::erase_if(calls, [](const ToolCall& call) { return call.name.empty(); });
  return calls;
}

// CSV doubles quotes and JSON escapes them, so a copy is recognised without either, and without blank space.
std::string bare_of_quoting(std::string_view text) {
  std::string bare(text);
  std::erase_if(bare, [](char c) { return c == '"' || c == '\\' || is_ascii_space(c); });
  return bare;
}

}  // namespace

void take_written_calls(Message& message, std::span<const Message> sent, std::span<const Tool> tools) {
  constexpr int max_tags = 64;
  if (!message.text.contains(written_call_opening)) return;
  std::string data;
  for (const Message& earlier : sent) {
    const bool is_data = earlier.role == Role::user || earlier.role == Role::tool;
    if (is_data && earlier.text.contains(written_call_opening)) data += bare_of_quoting(earlier.text);
  }
  std::string words;
  std::string_view rest = message.text;
  for (int tags = 0; tags < max_tags && rest.contains(written_call_opening); ++tags) {
    const std::size_t start = rest.find(written_call_opening);
    words += rest.substr(0, start);
    const std::string_view from_tag = rest.substr(start);
    if (std::ranges::count(words, '`') % 2 == 1) {
      words += written_call_opening;
      rest = from_tag.substr(written_call_opening.size());
      continue;
    }
    // The closing tag is a stop word for some servers, which then leave it out.
    const std::string_view body = trim(take_between(rest, written_call_opening, "</tool_call>"));
    const std::vector<ToolCall> calls =
        data.contains(bare_of_quoting(body)) ? std::vector<ToolCall>() : calls_in(body, tools);
    if (calls.empty()) words += from_tag.substr(0, from_tag.size() - rest.size());
    message.calls.insert(message.calls.end(), calls.begin(), calls.end());
  }
  words += rest;
  message.text = std::move(words);
}

std::string with_written_calls(const Message& message) {
  std::string text = message.text;
  for (const ToolCall& call : message.calls) {
    text += fmt::format("{}<tool_call>\n{{\"name\": {}, \"arguments\": {}}}\n</tool_call>", text.empty() ? "" : "\n",
                        json_line(call.name), sendable_arguments(call));
  }
  return text;
}

std::string written_result(const Message& message) {
  // A row must not be able to end the result, and go on in the user's voice.
  std::string text;
  for (std::size_t at = 0; at < message.text.size(); ++at) {
    text += message.text[at];
    if (std::string_view(message.text).substr(at).starts_with("</tool_response")) text += '\\';
  }
  return fmt::format("<tool_response>\n{}\n</tool_response>", text);
}

}  // namespace sqlscout::host
