#include "server/protocol.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "support/json_text.hpp"
#include "support/text.hpp"

namespace sqlscout::server {
namespace {

constexpr std::array<std::string_view, 5> revision_names = {"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25",
                                                            "2026-07-28"};

}  // namespace

std::string_view name_of(Revision revision) { return revision_names.at(std::to_underlying(revision)); }

std::optional<Revision> revision_named(std::string_view name) {
  const auto* const found = std::ranges::find(revision_names, name);
  if (found == revision_names.end()) return std::nullopt;
  return static_cast<Revision>(found - revision_names.begin());
}

std::string error_reply(std::string_view id, Revision revision, const ProtocolError& error) {
  if (id.empty() && revision < Revision::v2025_11_25) id = "null";
  std::string reply = R"({"jsonrpc":"2.0",)";
  if (!id.empty()) reply += fmt::format(R"("id":{},)", id);
  reply +=
      fmt::format(R"("error":{{"code":{},"message":{})", std::to_underlying(error.code()), json_string(error.what()));
  if (!error.data().empty()) reply.append(R"(,"data":)").append(error.data());
  reply += "}}";
  return reply;
}

std::string begin_result(std::string_view id) {
  std::string reply;
  reply.reserve(512);
  reply.append(R"({"jsonrpc":"2.0","id":)").append(id).append(R"(,"result":{)");
  return reply;
}

void end_result(std::string& reply, Revision revision, std::string_view meta) {
  if (is_stateless(revision)) {
    reply.append(R"("resultType":"complete","_meta":{)").append(meta);
    reply.append(R"("io.modelcontextprotocol/serverInfo":)").append(server_identity()).append("}");
  } else if (reply.ends_with(',')) {
    reply.pop_back();
  }
  reply += "}}";
}

std::string_view server_identity() { return R"({"name":"sqlscout","version":")" SQLSCOUT_VERSION R"("})"; }

std::string json_string(std::string_view text) {
  std::string quoted;
  append_json_string(quoted, text);
  return quoted;
}

std::string_view excerpt(std::string_view text) { return utf8_prefix(text, 200); }

}  // namespace sqlscout::server
