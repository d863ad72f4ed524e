#include "host/loop/sql_outline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "host/sql_blocks.hpp"
#include "support/text.hpp"

namespace sqlscout::host {
namespace {

struct SqlToken {
  std::string_view text;
  std::string key;  // In lower case.

  [[nodiscard]] bool is_string() const { return text.starts_with('\'') || text.starts_with('"'); }
  [[nodiscard]] bool is_name() const { return !text.empty() && (text[0] == '`' || is_name_byte(text[0])); }
  // `words` has a space on both sides of each.
  [[nodiscard]] bool is_among(std::string_view words) const { return words.contains(" " + key + " "); }

  [[nodiscard]] std::string name() const {
    if (!text.starts_with('`')) return std::string(text);
    std::string plain;
    for (std::size_t i = 1; i + 1 < text.size(); i += text[i] == '`' ? 2U : 1U) plain += text[i];
    return plain;
  }
};

std::size_t quoted_length(std::string_view text) {
  for (std::size_t i = 1; i < text.size(); ++i) {
    const bool doubled = text[i] == text[0] && i + 1 < text.size() && text[i + 1] == text[0];
    if (doubled || (text[i] == '\\' && text[0] != '`')) {
      ++i;
    } else if (text[i] == text[0]) {
      return i + 1;
    }
  }
  return text.size();
}

class SqlTokens {
 public:
  explicit SqlTokens(std::string_view sql) {
    for (sql = trim(sql); !sql.empty(); sql = trim(sql)) {
      if (sql.starts_with("-- ") || sql.starts_with('#') || sql.starts_with("/*")) {
        const std::string_view ending = sql[0] == '/' ? "*/" : "\n";
        const std::size_t end = sql.find(ending);
        sql.remove_prefix(end == std::string_view::npos ? sql.size() : end + ending.size());
        continue;
      }
      const auto word = static_cast<std::size_t>(std::ranges::find_if_not(sql, is_name_byte) - sql.begin());
      const bool quoted = std::string_view("'\"`").contains(sql[0]);
      const std::string_view text = sql.substr(0, quoted ? quoted_length(sql) : std::max<std::size_t>(word, 1));
      tokens_.push_back({text, to_lower(text)});
      sql.remove_prefix(text.size());
    }
  }

  [[nodiscard]] std::size_t size() const { return tokens_.size(); }
  // Empty beyond either end, so that looking around needs no checks.
  const SqlToken& operator[](std::size_t i) const { return i < tokens_.size() ? tokens_[i] : none_; }

 private:
  std::vector<SqlToken> tokens_;
  SqlToken none_;
};

constexpr std::string_view clause_words = " where group having order limit union except intersect window for ; ";

NamedTable table_at(const SqlTokens& tokens, std::size_t i) {
  NamedTable table{tokens[i].name(), backticked(tokens[i].name()), tokens[i].name()};
  if (tokens[i + 1].key == ".") {
    i += 2;
    table.alias = tokens[i].name();
    table.name += "." + table.alias;
    table.quoted += "." + backticked(table.alias);
  }
  const SqlToken& next = tokens[tokens[i + 1].key == "as" ? i + 2 : i + 1];
  if (next.is_name() && !next.is_among(clause_words) &&
      !next.is_among(" on using join inner left right cross natural straight_join use force ignore partition ")) {
    table.alias = next.name();
  }
  return table;
}

std::vector<NamedTable> tables_among(const SqlTokens& tokens) {
  struct Level {
    bool selects = false;  // Tells a query's FROM from that of EXTRACT or TRIM.
    bool in_from = false;
  };
  std::vector<Level> levels(1);
  std::set<std::string> defined{"dual", "select", "with", "lateral"};
  std::vector<NamedTable> tables;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const SqlToken& token = tokens[i];
    const SqlToken& before = tokens[i - 1];
    const bool expects_table = levels.back().in_from && before.is_among(" from join straight_join , ( ");
    if (token.key == "(") {
      levels.push_back({.in_from = expects_table});
    } else if (token.key == ")") {
      if (levels.size() > 1) levels.pop_back();
    } else if (token.is_among(" select with ")) {
      levels.back() = {.selects = true};
    } else if (token.key == "from" || token.is_among(clause_words)) {
      levels.back().in_from = token.key == "from" && levels.back().selects;
    } else if (token.is_name() && expects_table) {
      if (tokens[i + 1].key != "(" && !defined.contains(to_lower(token.name()))) tables.push_back(table_at(tokens, i));
    } else if (token.is_name() &&
               (before.is_among(" with recursive ") || (tokens[i + 1].key == "as" && tokens[i + 2].key == "("))) {
      defined.insert(to_lower(token.name()));
    }
  }
  return tables;
}

std::vector<TextFilter> filters_among(const SqlTokens& tokens) {
  std::vector<TextFilter> filters;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    std::size_t at = i + 1;
    // As in DATE(created) or LOWER(name).
    if (tokens[at].key == ")" && tokens[i - (tokens[i - 1].key == "." ? 3 : 1)].key == "(") ++at;
    if (!tokens[i].is_name() || !tokens[at].is_among(" = < > like in between ")) continue;
    const bool is_range = tokens[at].is_among(" < > between ") && tokens[at + 1].key != ">";
    while (tokens[at].is_among(" = < > like in between ( date timestamp ")) ++at;
    if (!tokens[at].is_string() || tokens[i].key == "not") continue;
    filters.push_back({tokens[i - 1].key == "." ? tokens[i - 2].name() : "", tokens[i].name(),
                       std::string(tokens[at].text), is_range});
  }
  return filters;
}

std::vector<std::string> conditions_among(const SqlTokens& tokens) {
  std::vector<std::string> conditions;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].key != "where") continue;
    std::string text;
    for (int depth = 0; i + 1 < tokens.size(); ++i) {
      const SqlToken& next = tokens[i + 1];
      if (depth == 0 && (next.key == ")" || next.is_among(clause_words))) break;
      depth += static_cast<int>(next.key == "(") - static_cast<int>(next.key == ")");
      if (!text.empty() && tokens[i].text.end() != next.text.begin()) text += ' ';
      text += next.text;
    }
    conditions.push_back(std::move(text));
  }
  return conditions;
}

// Empty unless the token reads the clock.
std::string clock_reading(const SqlTokens& tokens, std::size_t i, std::string_view date) {
  const SqlToken& token = tokens[i];
  if (tokens[i - 1].key == ".") return {};
  const bool called = tokens[i + 1].key == "(";
  const std::string moment = fmt::format("'{} 23:59:59'", date);
  const std::string in_utc = fmt::format("CONVERT_TZ({}, @@time_zone, '+00:00')", moment);
  if (token.key == "current_date" || (called && token.key == "curdate")) return fmt::format("DATE('{}')", date);
  if (token.is_among(" current_timestamp localtime localtimestamp ") || (called && token.is_among(" now sysdate "))) {
    return fmt::format("TIMESTAMP({})", moment);
  }
  if (token.key == "utc_timestamp") return fmt::format("TIMESTAMP({})", in_utc);
  if (token.key == "utc_date") return fmt::format("DATE({})", in_utc);
  const bool is_epoch = token.key == "unix_timestamp" && called && tokens[i + 2].key == ")";
  return is_epoch ? fmt::format("UNIX_TIMESTAMP({})", moment) : "";
}

}  // namespace

SqlOutline outline_of(std::string_view sql) {
  const SqlTokens tokens(sql);
  return {tables_among(tokens), filters_among(tokens), conditions_among(tokens),
          tokens[0].is_among(" insert update delete replace drop alter create truncate rename grant revoke load ")};
}

std::string backticked(std::string_view name) {
  std::string quoted = "`";
  for (const char c : name) quoted.append(c == '`' ? 2 : 1, c);
  return quoted + '`';
}

bool declares_text(std::string_view ddl, std::string_view column) {
  const SqlTokens tokens(ddl);
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i + 1].is_among(" char varchar tinytext text mediumtext longtext ") &&
        equal_ignoring_case(tokens[i].name(), column)) {
      return true;
    }
  }
  return false;
}

std::string with_clock_at(std::string_view sql, std::string_view date) {
  if (date.empty()) return std::string(sql);
  const SqlTokens tokens(sql);
  std::string pinned;
  const auto* copied = sql.begin();
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const std::string reading = clock_reading(tokens, i, date);
    if (reading.empty()) continue;
    pinned.append(copied, tokens[i].text.begin()).append(reading);
    if (tokens[i + 1].key == "(" && tokens[i + 2].key == ")") {
      i += 2;
    } else if (tokens[i + 1].key == "(" && tokens[i + 3].key == ")") {
      i += 3;  // With a precision.
    }
    copied = tokens[i].text.end();
  }
  return pinned.append(copied, sql.end());
}

}  // namespace sqlscout::host
