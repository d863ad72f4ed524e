// Times parse, resolve and approve, as execute_readonly_sql calls them: default policy, cost and lints on.
//
//   guard_bench [QUERIES.jsonl]
//
// Each line of the file has "db" and "sql". The tables are read beforehand from the server that MYSQL_* names.
// The cases that show growth need no server.
#include <algorithm>
#include <ctime>
#include <functional>
#include <limits>
#include <nlohmann/json.hpp>

#include "db/source.hpp"
#include "support/files.hpp"
#include "support/settings_loader.hpp"
#include "support/text.hpp"

namespace sqlscout {
namespace {

struct Case {
  std::string sql;
  sql::Catalog catalog;
  std::shared_ptr<const sql::Policy> policy;
  double best_microseconds = std::numeric_limits<double>::max();
};

// The thread's own time, which waiting for a busy machine does not add to.
double cpu_microseconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (static_cast<double>(now.tv_sec) * 1e6) + (static_cast<double>(now.tv_nsec) / 1e3);
}

// Rounds go over all cases in turn, so that a disturbance cannot spoil every sample of one.
void measure(std::vector<Case>& cases, int calls_per_round) {
  constexpr int rounds = 15;
  const Limits limits;
  for (int round = 0; round < rounds; ++round) {
    for (Case& each : cases) {
      const double started = cpu_microseconds();
      for (int call = 0; call < calls_per_round; ++call) {
        const sql::Statement statement(each.sql, each.policy->default_database());
        sql::tables_needed(statement, *each.policy);
        approve(statement, each.catalog, *each.policy, {limits.max_rows + 1, limits.max_scan_rows});
      }
      each.best_microseconds = std::min(each.best_microseconds, (cpu_microseconds() - started) / calls_per_round);
    }
  }
}

void time_queries(const std::string& file) {
  db::Source source(load_settings({}, current_environment()).source);
  const auto deadline = Deadline::after(std::chrono::minutes(5));
  const sql::Dialect dialect = source.policy(deadline)->dialect();
  std::map<std::string, std::shared_ptr<const sql::Policy>> policies;
  std::vector<Case> cases;
  for (const std::string& line : split(read_text_file(file), '\n')) {
    const auto query = nlohmann::json::parse(line);
    const std::string database = query.at("db");
    const std::string text = query.at("sql");
    auto& policy = policies[database];
    if (!policy) policy = std::make_shared<sql::Policy>(PolicySettings{}, database, dialect);
    const auto names = sql::tables_needed({text, database}, *policy);
    cases.push_back({text, source.schema().tables(names, db::Freshness::usual, deadline), policy});
  }
  if (cases.empty()) fail(ErrorKind::invalid_argument, "{} holds no queries.", file);
  measure(cases, 20);
  std::ranges::sort(cases, {}, &Case::best_microseconds);
  const auto percentile = [&](std::size_t percent) {
    return cases[(cases.size() - 1) * percent / 100].best_microseconds;
  };
  fmt::print("{} queries: median {:.1f} µs, 90% {:.1f} µs, 99% {:.1f} µs, slowest {:.1f} µs\n", cases.size(),
             percentile(50), percentile(90), percentile(99), percentile(100));
}

// t0, t1, ..., each with a foreign key to the one before.
sql::Catalog chain_of_tables(int count) {
  sql::Catalog catalog;
  for (int i = 0; i < count; ++i) {
    sql::Table table{.id = {"bench", fmt::format("t{}", i)}, .rows = 1000};
    for (const char* name : {"id", "parent_id", "amount", "kind", "day"}) table.columns.push_back({name, "int"});
    table.indexes = {{"PRIMARY", sql::Index::Kind::primary, {"id"}},
                     {"parent", sql::Index::Kind::plain, {"parent_id"}}};
    if (i > 0) table.foreign_keys = {{table.id, {"parent_id"}, {"bench", fmt::format("t{}", i - 1)}, {"id"}}};
    catalog.add(std::make_shared<sql::Table>(std::move(table)));
  }
  return catalog;
}

void time_growth(std::string_view what, const std::vector<int>& sizes, std::string_view start,
                 const std::function<std::string(int)>& piece, std::string_view end = {}) {
  const sql::Catalog catalog = chain_of_tables(61);
  const auto policy = std::make_shared<sql::Policy>(PolicySettings{}, "bench", sql::Dialect{});
  std::vector<Case> cases;
  for (const int size : sizes) {
    std::string text(start);
    for (int i = 1; i <= size; ++i) text += piece(i);
    cases.push_back({text.append(end), catalog, policy});
  }
  measure(cases, 3);
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const double time = cases[i].best_microseconds;
    fmt::print("{:>7} {}: {:.1f} µs, {:.3f} µs each\n", sizes[i], what, time, time / sizes[i]);
  }
}

void time_growth() {
  time_growth(
      "items in an IN list", {1000, 10'000, 100'000}, "SELECT amount FROM t0 WHERE id IN (0",
      [](int i) { return fmt::format(", {}", i); }, ")");
  time_growth(
      "joins", {6, 20, 60}, "SELECT t0.kind, SUM(t0.amount) FROM t0",
      [](int i) { return fmt::format(" JOIN t{0} ON t{0}.parent_id = t{1}.id", i, i - 1); }, " GROUP BY t0.kind");
  time_growth("conditions", {100, 1000, 10'000}, "SELECT amount FROM t0 WHERE kind = 0",
              [](int i) { return fmt::format(" AND day <> {}", i); });
  time_growth("parts of a UNION", {10, 100, 1000}, "SELECT amount FROM t0",
              [](int i) { return fmt::format(" UNION ALL SELECT amount FROM t1 WHERE id = {}", i); });
}

}  // namespace
}  // namespace sqlscout

int main(int argc, char** argv) try {
  if (argc > 1) sqlscout::time_queries(argv[1]);
  sqlscout::time_growth();
} catch (const std::exception& error) {
  fmt::print(stderr, "error: {}\n", error.what());
  return 1;
}
