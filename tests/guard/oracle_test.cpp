// Checks the guard against the servers themselves, on generated queries. SQLSCOUT_TEST_QUERIES sets how many, and
// SQLSCOUT_TEST_SEED which.
#include <mysql.h>

#include <set>

#include "db/source.hpp"
#include "guard/query_generator.hpp"
#include "guard/shop.hpp"
#include "sql/resolve/resolution.hpp"
#include "support/text.hpp"

namespace sqlscout::test {
namespace {

unsigned number_in_variable(const char* name, unsigned otherwise) {
  const char* const text = std::getenv(name);
  return text == nullptr ? otherwise : parse_number<unsigned>(text).value();
}

TestServer::Rows sorted(TestServer::Rows rows) {
  std::ranges::sort(rows);
  return rows;
}

TestServer::Rows sorted_rows_of(const nlohmann::json& reply) {
  TestServer::Rows rows;
  for (const auto& row : reply.value("rows", nlohmann::json::array())) {
    auto& cells = rows.emplace_back();
    for (const auto& cell : row) {
      cells.push_back(cell.is_null() ? "NULL" : cell.is_string() ? cell.get<std::string>() : cell.dump());
    }
  }
  return sorted(std::move(rows));
}

// Rows that tie come in any order, even on the same data. So of the order, only that of the sort key is kept.
nlohmann::json comparable(nlohmann::json reply, std::string_view query) {
  constexpr std::string_view order_by = " ORDER BY ";
  const std::size_t last = query.rfind(order_by);
  if (reply["ok"] == true && last != std::string_view::npos && !query.substr(last).contains(')')) {
    const std::string key = split(query.substr(last + order_by.size()), ' ').front();
    for (std::size_t i = 0; i < reply["columns"].size(); ++i) {
      if (reply["columns"][i]["name"] != key && std::to_string(i + 1) != key) continue;
      for (const auto& row : reply["rows"]) reply["order"].push_back(row[i]);
      break;
    }
  }
  reply["rows"] = sorted_rows_of(reply);
  return reply;
}

// A fresh copy of oracle.sql, and generated queries that the server runs on it.
struct Trial {
  static constexpr std::size_t most_rows = 10'000;

  explicit Trial(Flavour flavour)
      : server(shared_server(flavour)), database(server.create_database(read_text_file(guard_folder + "oracle.sql"))) {
    const unsigned count = number_in_variable("SQLSCOUT_TEST_QUERIES", 150);
    QueryGenerator generator(number_in_variable("SQLSCOUT_TEST_SEED", 1), server.is_mariadb());
    for (unsigned invalid = 0; queries.size() < count;) {
      const std::string query = generator.next();
      try {
        // A reply that was cut could not be compared.
        if (server.run(query).size() <= most_rows) queries.push_back(query);
      } catch (const Error&) {
        if (++invalid > count) FAIL("Most generated queries are invalid, such as " << query);
      }
    }
  }

  [[nodiscard]] Guarded guarded(NamedValues settings) const {
    settings.insert({{"SQLSCOUT_MAX_ROWS", std::to_string(most_rows)}, {"SQLSCOUT_MAX_RESULT_BYTES", "1000000"}});
    return {server, database, settings};
  }

  TestServer& server;
  std::string database;
  std::vector<std::string> queries;
};

// An account that may read only what it was last granted.
class NarrowAccount {
 public:
  explicit NarrowAccount(const Trial& trial) : server_(trial.server), name_("narrow_" + trial.database) {
    server_.run(fmt::format("CREATE USER {0}@localhost; GRANT SELECT ON doorway TO {0}@localhost", name_));
    REQUIRE(mysql_real_connect(client_.get(), nullptr, name_.c_str(), "", trial.database.c_str(), 0,
                               server_.socket().c_str(), 0) != nullptr);
  }

  void grant_only(const std::map<std::string, std::set<std::string>>& columns_by_table) {
    std::string script =
        fmt::format("REVOKE ALL, GRANT OPTION FROM {0}@localhost; GRANT SELECT ON doorway TO {0}@localhost", name_);
    for (const auto& [table, columns] : columns_by_table) {
      script += fmt::format("; GRANT SELECT ({}) ON {} TO {}@localhost",
                            join(std::vector(columns.begin(), columns.end()), ","), table, name_);
    }
    server_.run(script);
  }

  // Empty if the query runs.
  std::string error_from(const std::string& query) {
    if (mysql_query(client_.get(), query.c_str()) == 0) mysql_free_result(mysql_store_result(client_.get()));
    return mysql_error(client_.get());
  }

 private:
  TestServer& server_;
  std::string name_;
  std::unique_ptr<MYSQL, decltype(&mysql_close)> client_{mysql_init(nullptr), mysql_close};
};

std::map<std::string, std::set<std::string>> columns_reported(const std::string& query, db::Source& source) {
  const auto deadline = Deadline::after(std::chrono::seconds(30));
  const auto policy = source.policy(deadline);
  const sql::Statement statement(query, policy->default_database());
  const sql::Catalog catalog = source.schema().tables(statement.tables(), db::Freshness::usual, deadline);
  const auto resolution = sql::resolve(statement.syntax(), catalog, *policy);
  std::map<std::string, std::set<std::string>> columns;
  for (const sql::Field* field : resolution->fields) {
    if (field->column != nullptr && !field->in_view) columns[field->table->id.name].insert(field->column->name);
  }
  for (const sql::Block* block : resolution->blocks) {
    for (const sql::Relation* relation : block->relations) {
      if (relation->table != nullptr) columns[relation->table->id.name].insert(relation->table->id.name + "_spare");
    }
  }
  return columns;
}

}  // namespace

TEST_CASE("oracle: an account granted only the reported columns can run the query") {
  const Trial trial(GENERATE(from_range(flavours())));
  db::Source source(trial.server.settings(trial.database));
  NarrowAccount account(trial);
  account.grant_only({{"a", {"x"}}});
  REQUIRE(account.error_from("SELECT x FROM a").empty());
  REQUIRE(account.error_from("SELECT x FROM a ORDER BY k").contains("denied"));
  for (const std::string& query : trial.queries) {
    INFO(trial.server.name() << ": " << query);
    CHECK_NOTHROW(account.grant_only(columns_reported(query, source)));
    const std::string error = account.error_from(query);
    CAPTURE(error);
    CHECK(error.empty());
  }
}

TEST_CASE("oracle: with nothing protected, the guard changes no result") {
  const Trial trial(GENERATE(from_range(flavours())));
  Guarded guarded = trial.guarded({{"SQLSCOUT_PROTECT", "none"}});
  for (const std::string& query : trial.queries) {
    const nlohmann::json reply = guarded.ask(query);
    INFO(trial.server.name() << ": " << query << "\n" << reply.value("error", nlohmann::json()));
    CHECK((reply["ok"] == true && sorted_rows_of(reply) == sorted(trial.server.run(query))));
  }
}

TEST_CASE("oracle: changing protected values changes no reply") {
  const Trial trial(GENERATE(from_range(flavours())));
  Guarded guarded = trial.guarded({{"SQLSCOUT_PROTECT", "personal"}});
  std::vector<nlohmann::json> before;
  before.reserve(trial.queries.size());
  for (const std::string& query : trial.queries) before.push_back(guarded.ask(query));
  const auto answered = std::ranges::count_if(before, [](const auto& reply) { return reply.value("ok", false); });
  CHECK(answered > std::ssize(before) / 4);
  // Personal values may be counted and joined, so those that were equal stay equal.
  trial.server.run(
      "UPDATE a SET password = IF(id = 2, NULL, id DIV 3), phone = 3 - phone; UPDATE c SET phone = 3 - phone");
  for (std::size_t i = 0; i < before.size(); ++i) {
    INFO(trial.server.name() << ": " << trial.queries[i]);
    CHECK(comparable(guarded.ask(trial.queries[i]), trial.queries[i]) == comparable(before[i], trial.queries[i]));
  }
}

TEST_CASE("oracle: rows outside a row filter might as well not be there") {
  const Trial trial(GENERATE(from_range(flavours())));
  Guarded guarded = trial.guarded({{"SQLSCOUT_PROTECT", "none"}, {"SQLSCOUT_ROW_FILTERS", R"({b = "tenant = 1"})"}});
  std::vector<nlohmann::json> before;
  before.reserve(trial.queries.size());
  for (const std::string& query : trial.queries) before.push_back(guarded.ask(query));
  trial.server.run(
      "UPDATE b SET k = 4 - k, y = NULLIF(y, 2), tenant = 0 WHERE tenant <> 1; "
      "INSERT INTO b VALUES (0, 1, 1, NULL, 0)");
  for (std::size_t i = 0; i < before.size(); ++i) {
    INFO(trial.server.name() << ": " << trial.queries[i]);
    CHECK(comparable(guarded.ask(trial.queries[i]), trial.queries[i]) == comparable(before[i], trial.queries[i]));
  }
  trial.server.run("DELETE FROM b WHERE NOT tenant <=> 1");
  for (std::size_t i = 0; i < before.size(); ++i) {
    INFO(trial.server.name() << ": " << trial.queries[i] << "\n" << before[i].value("error", nlohmann::json()));
    CHECK((before[i]["ok"] == true && sorted_rows_of(before[i]) == sorted(trial.server.run(trial.queries[i]))));
  }
}

}  // namespace sqlscout::test
