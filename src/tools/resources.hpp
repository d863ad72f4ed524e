// The schema as MCP resources: one for each table, holding its DDL.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "server/service.hpp"
#include "tools/context.hpp"

namespace sqlscout::tools {

server::Resource table_resource_template();
server::ResourcePage list_table_resources(Context& context, std::string_view cursor);
// Unset for an unknown or hidden table.
std::optional<std::string> read_table_resource(Context& context, std::string_view uri);

}  // namespace sqlscout::tools
