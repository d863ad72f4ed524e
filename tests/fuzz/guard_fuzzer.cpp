// Takes any bytes through parse, resolve and approve. The tables are named as in tests/guard/shop.sql, so that the
// guard's cases serve as seeds.
#include <array>

#include "require.hpp"
#include "sql/guard.hpp"
#include "support/text.hpp"

namespace sqlscout::test {
namespace {

// `columns` is "name type; ...". The first is the primary key, and one called THING_id points at THINGs.
sql::Table table(const std::string& name, std::string_view columns, std::string view_definition = {}) {
  sql::Table made{.id = {"shop", name}, .is_view = !view_definition.empty(), .rows = 1000};
  made.view_definition = std::move(view_definition);
  for (const std::string& column : split(columns, ';')) {
    const std::vector<std::string> words = split(column, ' ');
    made.columns.push_back({.name = words[0], .type = words.size() > 1 ? words[1] : "int"});
    if (made.is_view || !words[0].ends_with("_id")) continue;
    made.foreign_keys.push_back({made.id, {words[0]}, {"shop", words[0].substr(0, words[0].size() - 3) + 's'}, {"id"}});
    made.indexes.push_back({words[0], sql::Index::Kind::plain, {words[0]}});
  }
  if (!made.is_view) made.indexes.push_back({"PRIMARY", sql::Index::Kind::primary, {made.columns[0].name}});
  return made;
}

sql::Catalog shop() {
  sql::Catalog catalog;
  for (const sql::Table& each : {
           table("customers",
                 "id; name text; city text; phone text; email text; password_hash text; referrer_id; "
                 "created_at datetime; born date"),
           table("orders",
                 "id; customer_id; status enum('paid','shipped'); total decimal(10,2); placed_at datetime; "
                 "details json"),
           table("products", "id; sku varchar(20); price decimal(8,2); about text"),
           table("items", "line; order_id; product_id; quantity"),
           table("payments", "id; order_id; amount decimal(10,2)"),
           table("refunds", "id; order_id; amount decimal(10,2); deleted_at datetime"),
           table("leads", "id; phone text; source text"),
           table("tickets", "id; tenant_id; subject text"),
           table("replies", "id; ticket_id; body text"),
           table("staff", "id; name text; salary; undisclosed"),
           table("events", "id; kind; day; v; code varchar(9)"),
           table("订单", "编号; 金额 decimal(8,2); 密码 text"),
           table("paid", "id; total", "SELECT id, total FROM orders WHERE status = 'paid'"),
           table("logins", "id; name text; harmless text", "SELECT id, name, password_hash FROM customers"),
           table("all_tickets", "id; tenant_id; subject text", "SELECT * FROM tickets"),
       }) {
    catalog.add(std::make_shared<sql::Table>(each));
  }
  return catalog;
}

void check_approved(const sql::ApprovedQuery& query, std::string_view text) {
  require(!query.text().contains("undisclosed") || to_lower(text).contains("undisclosed"),
          "a column that is out of scope is not sent", query.text());
  try {
    const sql::Statement again(query.text(), "shop");
  } catch (const Error& error) {
    // Rewriting adds text and nesting, which may pass the limits.
    const std::string_view why = error.what();
    require(why.contains("nests more than") || why.contains("limit is") || why.contains("at most"),
            "approved text parses again", fmt::format("{}\n{}", query.text(), why));
  }
}

void guard(std::string_view text) {
  static const sql::Catalog catalog = shop();
  static const std::array policies{
      sql::Policy({}, "shop", {}),
      sql::Policy({.columns = {"!staff.undisclosed"},
                   .protect = {"personal", "staff.salary"},
                   .row_filters = {{"tickets", "tenant_id = 7"},
                                   {"replies", "ticket_id IN (SELECT id FROM tickets WHERE tenant_id = 7)"}}},
                  "shop", {.mariadb = true, .version = 101102, .only_full_group_by = false}),
  };
  const auto check_error = [](const Error& error) {
    require(error.kind() != ErrorKind::internal && is_valid_utf8(error.what()), "a refusal is readable", error.what());
  };
  try {
    const sql::Statement statement(text, "shop");
    for (const sql::Policy& policy : policies) {
      try {
        const auto query = approve(statement, catalog, policy, {.row_limit = 201, .max_scan_rows = 100'000});
        if (&policy == &policies.back() || !query.text().contains("undisclosed")) check_approved(query, text);
      } catch (const Error& error) {
        check_error(error);
      }
    }
  } catch (const Error& error) {
    check_error(error);
  }
}

}  // namespace
}  // namespace sqlscout::test

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  sqlscout::test::guard({data, size});
  return 0;
}
