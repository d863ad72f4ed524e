// Tables as the items of a reply, for the tools and the resources that show DDL.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "tools/context.hpp"
#include "tools/reply.hpp"
#include "tools/table_names.hpp"

namespace sqlscout::tools {

struct Description {
  sql::TableName id;
  std::string ddl;   // Empty for a table that is only named.
  std::string more;  // In the reply's format: further lines of text, or JSON members that each start with a comma.
};

// "shop.orders": how JSON names a table.
std::string full_name(const sql::TableName& table);

// DDL with foreign keys both ways. Where the incoming ones are not known yet, the reply gets a notice.
std::vector<Description> describe_tables(Context& context, Reply& reply, std::span<const TablePointer> tables);

// Writes the list `tables`, after a `head` in the form of Description::more. Give the reply its advice first.
void write_descriptions(Context& context, Reply& reply, std::span<const Description> descriptions,
                        std::string_view head = {});

}  // namespace sqlscout::tools
