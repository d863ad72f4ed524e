#include "host/mcp_client.hpp"

#include <algorithm>
#include <array>

#include "host/json.hpp"
#include "support/error.hpp"
#include "support/meta_keys.hpp"
#include "support/text.hpp"

namespace sqlscout::host {
namespace {

constexpr const char* modern_revision = "2026-07-28";
constexpr std::array legacy_revisions{"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"};
constexpr int method_not_found = -32601;
constexpr int unsupported_version = -32022;
// Some servers of the handshake era never answer a method that they do not know.
constexpr std::chrono::seconds probe_patience{3};

Json client_info() { return {{"name", "sqlscout"}, {"version", SQLSCOUT_VERSION}}; }

bool lists(const Json& revisions, const char* revision) {
  return std::find(revisions.begin(), revisions.end(), revision) != revisions.end();
}

Json cancellation_of(std::int64_t id) {
  return {{"jsonrpc", "2.0"}, {"method", "notifications/cancelled"}, {"params", {{"requestId", id}}}};
}

std::string error_text(const Json& response) { return text_member(member(response, "error"), "message"); }

std::string content_text(const Json& result) {
  std::vector<std::string> parts;
  for (const Json& part : list_member(result, "content")) {
    const Json& holder = part.contains("resource") ? member(part, "resource") : part;
    parts.push_back(holder.contains("text") ? text_member(holder, "text")
                                            : fmt::format("[{}]", text_member(part, "type")));
  }
  if (parts.empty() && result.contains("structuredContent")) return json_line(member(result, "structuredContent"));
  return join(parts, "\n");
}

}  // namespace

McpClient::McpClient(const Command& command, const Deadline& deadline)
    : program_(command.arguments.at(0)), connection_(std::in_place, command) {
  if (!discover(command, deadline)) initialize(deadline);
}

// False for a server that needs the handshake.
bool McpClient::discover(const Command& command, const Deadline& deadline) {
  revision_ = modern_revision;
  std::optional<Json> response;
  try {
    response = await(send_request("server/discover", Json::object()),
                     {std::min(deadline.at, Deadline::Clock::now() + probe_patience), deadline.stop});
  } catch (const Error&) {
    connection_.emplace(command);  // Others of that era exit.
  }
  if (!response) return false;
  const Json& result = member(*response, "result");
  if (lists(list_member(result, "supportedVersions"), modern_revision)) {
    adopt(result, modern_revision);
    return true;
  }
  const Json& error = member(*response, "error");
  const Json& supported = list_member(member(error, "data"), "supported");
  if (member(error, "code") == unsupported_version &&
      std::ranges::none_of(legacy_revisions, [&](const char* revision) { return lists(supported, revision); })) {
    fail(ErrorKind::configuration, "The MCP server {} speaks only the revisions {}. Update sqlscout.", program_,
         json_line(supported));
  }
  return false;
}

void McpClient::initialize(const Deadline& deadline) {
  revision_.clear();
  const Json response = request(
      "initialize",
      {{"protocolVersion", legacy_revisions.front()}, {"capabilities", Json::object()}, {"clientInfo", client_info()}},
      deadline);
  if (response.contains("error")) {
    // A stateless server that was too slow in starting to answer the probe.
    revision_ = modern_revision;
    const Json probe = request("server/discover", Json::object(), deadline);
    if (probe.contains("error")) {
      fail(ErrorKind::connection, "The MCP server {} refused to start a session: {}", program_, error_text(response));
    }
    adopt(member(probe, "result"), modern_revision);
    return;
  }
  const std::string revision = text_member(member(response, "result"), "protocolVersion");
  if (std::ranges::find(legacy_revisions, revision) == legacy_revisions.end()) {
    fail(ErrorKind::configuration, "The MCP server {} chose the unknown revision \"{}\". Update it or sqlscout.",
         program_, revision);
  }
  adopt(member(response, "result"), revision);
  connection_->send({{"jsonrpc", "2.0"}, {"method", "notifications/initialized"}});
}

void McpClient::adopt(const Json& result, const std::string& revision) {
  revision_ = revision;
  instructions_ = text_member(result, "instructions");
  is_sqlscout_ =
      text_member(member(result, "serverInfo"), "name") == "sqlscout" ||
      text_member(member(member(result, "_meta"), "io.modelcontextprotocol/serverInfo"), "name") == "sqlscout";
  has_tools_ = member(result, "capabilities").contains("tools");
}

std::vector<Tool> McpClient::list_tools(const Deadline& deadline) {
  std::vector<Tool> tools;
  Json params = Json::object();
  while (has_tools_) {
    const Json response = request("tools/list", params, deadline);
    if (response.contains("error")) {
      fail(ErrorKind::connection, "The MCP server {} cannot list its tools: {}", program_, error_text(response));
    }
    const Json& result = member(response, "result");
    for (const Json& tool : list_member(result, "tools")) {
      const std::string name = text_member(tool, "name");
      tools.push_back({name, text_member(tool, "description"), json_line(member(tool, "inputSchema")), name});
    }
    const Json& cursor = member(result, "nextCursor");
    if (!cursor.is_string() || cursor == member(params, "cursor")) break;
    params["cursor"] = cursor;
  }
  return tools;
}

void McpClient::set_purpose(std::string question, std::string conversation) {
  question_ = std::move(question);
  conversation_ = std::move(conversation);
}

ToolReply McpClient::call_tool(const std::string& name, const Json& arguments, const Deadline& deadline) {
  return finish_call(begin_call(name, arguments), deadline);
}

std::int64_t McpClient::begin_call(const std::string& name, const Json& arguments) {
  Json params{{"name", name}, {"arguments", arguments.is_null() ? Json::object() : arguments}};
  // Other servers have no use for the user's words, so they do not get them.
  if (is_sqlscout_ && !question_.empty()) {
    params["_meta"] = {{question_meta_key, question_}, {conversation_meta_key, conversation_}};
  }
  return calls_.emplace(send_request("tools/call", std::move(params)), "").first->first;
}

void McpClient::cancel(std::int64_t id) {
  const auto call = calls_.extract(id);
  if (call && call.mapped().empty()) connection_->send(cancellation_of(id));
}

ToolReply McpClient::finish_call(std::int64_t id, const Deadline& deadline) {
  const std::string early = std::move(calls_.at(id));
  calls_.erase(id);
  const Json response = early.empty() ? response_to(id, "tools/call", deadline) : parse_json(early);
  if (response.contains("error")) return {error_text(response), true};
  const Json& result = member(response, "result");
  if (text_member(result, "resultType") == "input_required") {
    return {"The tool wants input from the user, which this client cannot give.", true};
  }
  return {content_text(result), member(result, "isError") == true};
}

std::int64_t McpClient::send_request(const std::string& method, Json params) {
  if (revision_ == modern_revision) {
    Json& meta = params["_meta"];
    meta["io.modelcontextprotocol/protocolVersion"] = revision_;
    meta["io.modelcontextprotocol/clientCapabilities"] = Json::object();
    meta["io.modelcontextprotocol/clientInfo"] = client_info();
  }
  connection_->send({{"jsonrpc", "2.0"}, {"id", ++last_id_}, {"method", method}, {"params", std::move(params)}});
  return last_id_;
}

// Responses to other calls are kept, unless those were given up.
std::optional<Json> McpClient::await(std::int64_t id, const Deadline& deadline) {
  while (auto message = connection_->receive(deadline)) {
    if (message->contains("method")) {
      answer_server(*message);
    } else if (member(*message, "id") == id || (member(*message, "id").is_null() && message->contains("error"))) {
      return message;  // An error without an id is about a request that the server could not read.
    } else if (const Json& other = member(*message, "id"); other.is_number_integer()) {
      if (const auto call = calls_.find(other.get<std::int64_t>()); call != calls_.end())
        call->second = json_line(*message);
    }
  }
  return std::nullopt;
}

Json McpClient::request(const std::string& method, Json params, const Deadline& deadline) {
  return response_to(send_request(method, std::move(params)), method, deadline);
}

Json McpClient::response_to(std::int64_t id, const std::string& method, const Deadline& deadline) {
  if (auto response = await(id, deadline)) return std::move(*response);
  if (method != "initialize") connection_->send(cancellation_of(id));  // The protocol forbids cancelling that one.
  if (deadline.stop.stop_requested()) fail(ErrorKind::cancelled, "Cancelled.");
  fail(ErrorKind::timeout, "The MCP server {} did not answer {} in time.", program_, method);
}

void McpClient::answer_server(const Json& message) {
  if (!message.contains("id")) return;
  Json response{{"jsonrpc", "2.0"}, {"id", member(message, "id")}};
  if (text_member(message, "method") == "ping") {
    response["result"] = Json::object();
  } else {
    response["error"] = {{"code", method_not_found}, {"message", "This client only calls tools."}};
  }
  connection_->send(response);
}

}  // namespace sqlscout::host
