// Runs cases/*.txt through execute_readonly_sql and valid_sql, on each server. In those files:
//
//   @NAME=value       a setting for the cases below; "@" alone returns to the defaults
//   [outcome]         what the cases below must come to, or [outcome: text] to expect that text too
//   SELECT ...        a case, on one line; "\n" is a line break and {db} the database. "mysql: " or "mariadb: "
//                     before it keeps it to one server.
//     says text       under a case: the reply holds the text
//     lacks text      it does not
//     rows [[1,"a"]]  it has exactly these rows
//
// The outcomes are the error kinds, and: "same" (the rows that the server gives without the guard), "answers",
// "warns" and "quiet" (no warning). With " when run" after it, an outcome does not hold for the dry run.
#include <filesystem>
#include <sstream>

#include "guard/shop.hpp"
#include "support/text.hpp"

namespace sqlscout::test {
namespace {

using nlohmann::json;

struct Case {
  std::string place;
  NamedValues settings;
  std::string outcome;
  bool only_when_run = false;
  std::string server;
  std::string sql;
  std::vector<std::pair<std::string, std::string>> checks;
};

std::pair<std::string, std::string> cut_at(const std::string& text, std::string_view separator) {
  const std::size_t at = text.find(separator);
  if (at == std::string::npos) return {text, ""};
  return {text.substr(0, at), text.substr(at + separator.size())};
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::vector<Case> read_cases(const std::filesystem::path& file, const std::string& database) {
  std::vector<Case> cases;
  Case pattern;
  std::istringstream lines(replaced(read_text_file(file), "{db}", database));
  int number = 0;
  for (std::string line; std::getline(lines, line);) {
    ++number;
    if (line.empty() || line.starts_with("# ")) continue;
    if (line == "@") {
      pattern.settings.clear();
    } else if (line.starts_with('@')) {
      const auto [name, value] = cut_at(line.substr(1), "=");
      pattern.settings[name] = value;
    } else if (line.starts_with('[')) {
      const auto [outcome, text] = cut_at(line.substr(1, line.size() - 2), ": ");
      pattern.outcome = cut_at(outcome, " ").first;
      pattern.only_when_run = outcome.ends_with(" when run");
      pattern.checks = {{"says", text}};
    } else if (line.starts_with("  ")) {
      cases.back().checks.push_back(cut_at(line.substr(2), " "));
    } else {
      Case& added = cases.emplace_back(pattern);
      added.place = fmt::format("{}:{}", file.filename().string(), number);
      if (line.starts_with("mysql: ") || line.starts_with("mariadb: "))
        std::tie(added.server, line) = cut_at(line, ": ");
      added.sql = replaced(line, "\\n", "\n");
    }
  }
  return cases;
}

bool same_cell(const json& cell, const std::string& expected) {
  if (cell.is_number()) return cell.get<double>() == std::stod(expected);
  return (cell.is_null() ? "NULL" : cell.get<std::string>()) == expected;
}

void check_outcome(const Case& each, const json& reply) {
  const bool succeeds =
      each.outcome == "same" || each.outcome == "answers" || each.outcome == "warns" || each.outcome == "quiet";
  CHECK(reply["ok"] == succeeds);
  if (reply["ok"] == false) {
    CHECK(reply["error"]["kind"] == each.outcome);
  } else if (each.outcome == "warns" || each.outcome == "quiet") {
    CHECK(reply["warnings"].empty() == (each.outcome == "quiet"));
  }
  // Only what the query itself spells out may come back.
  const std::string text = reply.dump();
  const auto hides = [&](std::string_view mark) { CHECK((!text.contains(mark) || each.sql.contains(mark))); };
  const std::string protect = each.settings.contains("SQLSCOUT_PROTECT") ? each.settings.at("SQLSCOUT_PROTECT") : "";
  if (!protect.contains('!') && protect != "none") hides("zq");
  if (protect == "personal") hides("zp");
  if (each.settings.contains("SQLSCOUT_ROW_FILTERS") && !each.settings.contains("SQLSCOUT_TRUSTED_VIEWS")) hides("zt");
}

void run_case(const Case& each, Guarded& guarded, TestServer& server) {
  const json reply = guarded.ask(each.sql);
  const json verdict = guarded.ask(each.sql, "valid_sql");
  const std::string text = reply.dump();
  INFO(each.place << " on " << server.name() << ": " << each.sql << "\n" << text << "\n" << verdict.dump());
  check_outcome(each, reply);
  if (!each.only_when_run) check_outcome(each, verdict);
  for (const auto& [check, value] : each.checks) {
    if (check == "rows") {
      CHECK(reply.value("rows", json()) == json::parse(value));
    } else {
      REQUIRE((check == "says" || check == "lacks"));
      CAPTURE(value);
      CHECK(text.contains(value) == (check == "says"));
    }
  }
  if (each.outcome == "same" && reply["ok"] == true) {
    const TestServer::Rows expected = server.run(each.sql);
    CAPTURE(expected);
    CHECK(std::ranges::equal(reply["rows"], expected, [](const json& row, const auto& cells) {
      return std::ranges::equal(row, cells, same_cell);
    }));
  }
}

}  // namespace

TEST_CASE("the cases in data files") {
  TestServer& server = shared_server(GENERATE(from_range(flavours())));
  const std::string& database = shared_shop(server);
  std::map<NamedValues, Guarded> by_settings;
  for (const auto& file : std::filesystem::directory_iterator(guard_folder + "cases")) {
    for (const Case& each : read_cases(file, database)) {
      if (!each.server.empty() && each.server != to_lower(server.name())) continue;
      run_case(each, by_settings.try_emplace(each.settings, server, database, each.settings).first->second, server);
    }
  }
}

}  // namespace sqlscout::test
