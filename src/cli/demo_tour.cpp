#include "cli/demo_tour.hpp"

#include <cstdio>
#include <nlohmann/json.hpp>
#include <sstream>

#include "host/mcp_client.hpp"
#include "support/error.hpp"
#include "support/terminal.hpp"

namespace sqlscout::cli {
namespace {

struct TourStep {
  std::string_view purpose;
  std::string tool;
  nlohmann::json arguments = nlohmann::json::object();
  bool should_fail = false;
};

constexpr std::string_view best_drugs_sql = R"(SELECT d.name, d.chinese_name, SUM(i.quantity * i.unit_price) AS revenue
FROM pharma.sales_order_items i
JOIN pharma.drugs d ON d.id = i.drug_id
JOIN pharma.sales_orders o ON o.id = i.order_id
JOIN pharma.customers c ON c.id = o.customer_id
JOIN pharma.regions r ON r.id = c.region_id
WHERE r.name = 'East China' AND o.status <> 'cancelled'
  AND LAST_DAY(o.ordered_on) = LAST_DAY(CURDATE() - INTERVAL 1 MONTH)
GROUP BY d.name, d.chinese_name ORDER BY revenue DESC LIMIT 5)";

std::vector<TourStep> tour_steps() {
  return {
      {"See what there is.", "list_tables"},
      {"Find tables by their names and comments, in Chinese too.",
       "search_schema_docs",
       {{"query", "停车场的实收金额"}, {"limit", 2}}},
      {"Read a table's columns and joins.",
       "get_table_schema",
       {{"table_names", nlohmann::json::array({"pharma.sales_order_items"})}, {"sample_rows", 2}}},
      {"Check a query without running it. This one has a wrong column.",
       "valid_sql",
       {{"sql", "SELECT SUM(quantity * unitprice) FROM pharma.sales_order_items"}},
       true},
      {"Anything but a read is refused.", "execute_readonly_sql", {{"sql", "DELETE FROM pharma.sales_orders"}}, true},
      {demo_question, "execute_readonly_sql", {{"sql", best_drugs_sql}}},
  };
}

// Each line of `text` after a mark that says who sent it.
void print_marked(char mark, std::string_view text) {
  std::istringstream lines(terminal_text(text));
  for (std::string line; std::getline(lines, line);) fmt::print("   {} {}\n", mark, line);
}

std::string describe_tour_call(const TourStep& step) {
  if (step.arguments.contains("sql")) return step.tool + "\n" + step.arguments["sql"].get<std::string>();
  return step.tool + " " + step.arguments.dump();
}

}  // namespace

void show_tool_tour(const Command& server, const std::stop_token& stop) {
  // The first call waits for the database server, which may be slow to start on a busy machine.
  const Deadline deadline = Deadline::after(std::chrono::minutes(5), stop);
  host::McpClient client(server, deadline);
  fmt::print("These are the calls that a model would make (>), and the server's replies (<), over MCP {}.\n",
             client.revision());
  int number = 0;
  for (const TourStep& step : tour_steps()) {
    fmt::print("\n{}. {}\n", ++number, step.purpose);
    print_marked('>', describe_tour_call(step));
    std::ignore = std::fflush(stdout);
    const host::ToolReply reply = client.call_tool(step.tool, step.arguments, deadline);
    if (reply.is_error != step.should_fail) fail(ErrorKind::internal, "The demo cannot go on: {}", reply.text);
    print_marked('<', reply.text);
  }
}

}  // namespace sqlscout::cli
