#include "db/session.hpp"

#include <algorithm>
#include <array>

#include "sql/quote.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace sqlscout::db {
namespace {

// The other flags stay, so that a query gives the answer that it gives in the user's own client.
std::string without_lexical_flags(std::string_view sql_mode) {
  static constexpr auto lexical = std::to_array<std::string_view>(
      {"ANSI_QUOTES", "NO_BACKSLASH_ESCAPES", "PIPES_AS_CONCAT", "IGNORE_SPACE", "HIGH_NOT_PRECEDENCE",
       "EMPTY_STRING_IS_NULL", "ANSI", "DB2", "MAXDB", "MSSQL", "MYSQL323", "MYSQL40", "ORACLE", "POSTGRESQL"});
  std::vector<std::string> flags = split(sql_mode, ',');
  std::erase_if(flags, [](const std::string& flag) { return std::ranges::find(lexical, flag) != lexical.end(); });
  return join(flags, ",");
}

// "10.11.19-MariaDB-0+deb12u1" is 101119.
int version_number(std::string_view version) {
  std::vector<std::string> parts = split(version.substr(0, version.find_first_not_of("0123456789.")), '.');
  parts.resize(3);
  int number = 0;
  for (const std::string& part : parts) number = number * 100 + std::min(parse_number<int>(part).value_or(0), 99);
  return number;
}

}  // namespace

Session::Session(const SourceSettings& settings, Watchdog& watchdog, const Deadline& deadline)
    : settings_(settings), connection_(settings.login, watchdog, deadline), time_zone_(settings.login.time_zone) {
  // It is sent before the session is pinned, so it must read the same under every sql_mode and character set.
  if (!std::ranges::all_of(time_zone_, [](char c) { return is_ascii(c) && c != '\\' && c != '\0'; })) {
    fail(ErrorKind::configuration, "'{}' is not a time zone. Set SQLSCOUT_TIME_ZONE to an offset such as +08:00.",
         time_zone_);
  }
  std::string node;
  const std::string facts =
      fmt::format("SELECT @@version, @@sql_mode, @@lower_case_table_names, @@time_zone, {} LIMIT 1", node_expression);
  connection_.for_each_row(facts, deadline, [&](Row row) {
    dialect_ = {.mariadb = row[0].contains("MariaDB"),
                .version = version_number(row[0]),
                .folds_table_names = row[2] != "0",
                .only_full_group_by = row[1].contains("ONLY_FULL_GROUP_BY")};
    sql_mode_ = without_lexical_flags(row[1]);
    if (time_zone_.empty()) time_zone_ = row[3];
    node = row[4];
  });
  connection_.enable_kill(std::move(node));
}

void Session::make_ready(const Deadline& deadline) {
  const std::chrono::seconds wanted = timeout_for(deadline);
  if (pinned_ && wanted == timeout_) return;
  const std::string timeout = timeout_assignment(wanted);
  connection_.set(pinned_ ? timeout : fmt::format("{}, {}", pinned_variables(), timeout), deadline);
  timeout_ = wanted;
  pinned_ = true;
}

std::chrono::seconds Session::timeout_for(const Deadline& deadline) const {
  using namespace std::chrono;
  const seconds allowed =
      std::max(ceil<seconds>(settings_.limits.timeout), ceil<seconds>(deadline.at - Deadline::Clock::now()));
  // MySQL counts milliseconds in 32 bits.
  return std::min<seconds>(allowed + seconds(1), days(40));
}

std::string Session::timeout_assignment(std::chrono::seconds timeout) const {
  return dialect_.mariadb ? fmt::format("max_statement_time = {}", timeout.count())
                          : fmt::format("max_execution_time = {}", timeout.count() * 1000);
}

std::string Session::pinned_variables() const {
  const bool old_name = dialect_.version < (dialect_.mariadb ? 110100 : 50720);
  std::vector<std::pair<std::string_view, std::string>> variables{
      {old_name ? "tx_read_only" : "transaction_read_only", "1"},
      {"autocommit", "1"},
      // An empty literal would be NULL under EMPTY_STRING_IS_NULL.
      {"sql_mode", sql_mode_.empty() ? "0" : sql::quote_string(sql_mode_)},
      {"time_zone", sql::quote_string(time_zone_)},
      {"lock_wait_timeout", "3"},
      {"group_concat_max_len", "16777216"},
      {"sql_select_limit", "18446744073709551615"},
      {"max_join_size", "18446744073709551615"},
      {"sql_big_selects", "1"},
      {"sql_auto_is_null", "0"},
      {"sql_quote_show_create", "1"},
  };
  // Otherwise row counts may be a day old.
  if (!dialect_.mariadb && dialect_.version >= 80003) variables.emplace_back("information_schema_stats_expiry", "0");

  std::string assignments = "NAMES utf8mb4";
  // Tracking '*' would not do: MySQL 8.4 then reports its statement counter as a change after every query.
  std::string tracked = "character_set_client,character_set_connection,character_set_results,collation_connection";
  for (const auto& [name, value] : variables) {
    assignments += fmt::format(", SESSION {} = {}", name, value);
    tracked.append(",").append(name);
  }
  return fmt::format("{}, session_track_system_variables = '{}'", assignments, tracked);
}

}  // namespace sqlscout::db
