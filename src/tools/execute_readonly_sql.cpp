#include "tools/query.hpp"
#include "tools/tool.hpp"

namespace sqlscout::tools {
namespace {

struct ExecuteReadonlySql {
  static constexpr auto name = "execute_readonly_sql";

  SqlText sql;

  static constexpr auto arguments() {
    return std::tuple{required("sql", &ExecuteReadonlySql::sql, "One MySQL read statement.")};
  }

  void run(Context& context, Reply& reply) const {
    const std::size_t max_rows = context.limits().max_rows;
    // The extra row tells a cut result from one that just fits.
    run_query(context, reply, sql.text, {.max_rows = max_rows}, {.row_limit = max_rows + 1});
  }
};

}  // namespace

Tool execute_readonly_sql_tool() { return declare<ExecuteReadonlySql>(); }

}  // namespace sqlscout::tools
