// SHOW and DESCRIBE. Most forms become a SELECT on information_schema, so that the scope applies to them as it does to
// any query.
#include <utility>

#include "sql/quote.hpp"
#include "sql/syntax/lexer.hpp"
#include "sql/syntax/parser.hpp"

namespace sqlscout::sql {
namespace {

std::string rows_about(std::string_view catalog_table, const TableName& table) {
  return fmt::format("FROM information_schema.{} WHERE TABLE_SCHEMA = {} AND TABLE_NAME = {}", catalog_table,
                     quote_string(table.database), quote_string(table.name));
}

std::string select_columns(const TableName& table, bool full) {
  return fmt::format(
      "SELECT COLUMN_NAME AS `Field`, COLUMN_TYPE AS `Type`, {}IS_NULLABLE AS `Null`, COLUMN_KEY AS `Key`, "
      "COLUMN_DEFAULT AS `Default`, EXTRA AS `Extra`{} {}",
      full ? "COLLATION_NAME AS `Collation`, " : "",
      full ? ", `PRIVILEGES` AS `Privileges`, COLUMN_COMMENT AS `Comment`" : "", rows_about("COLUMNS", table));
}

std::string select_indexes(const TableName& table) {
  return "SELECT TABLE_NAME AS `Table`, NON_UNIQUE AS `Non_unique`, INDEX_NAME AS `Key_name`, SEQ_IN_INDEX AS "
         "`Seq_in_index`, COLUMN_NAME AS `Column_name`, CARDINALITY AS `Cardinality`, SUB_PART AS `Sub_part`, "
         "NULLABLE AS `Null`, INDEX_TYPE AS `Index_type`, INDEX_COMMENT AS `Index_comment` " +
         rows_about("STATISTICS", table);
}

std::string select_table_status(const std::string& database) {
  return "SELECT TABLE_NAME AS `Name`, ENGINE AS `Engine`, ROW_FORMAT AS `Row_format`, TABLE_ROWS AS `Rows`, "
         "AVG_ROW_LENGTH AS `Avg_row_length`, DATA_LENGTH AS `Data_length`, INDEX_LENGTH AS `Index_length`, "
         "AUTO_INCREMENT AS `Auto_increment`, CREATE_TIME AS `Create_time`, UPDATE_TIME AS `Update_time`, "
         "TABLE_COLLATION AS `Collation`, TABLE_COMMENT AS `Comment` FROM information_schema.TABLES "
         "WHERE TABLE_SCHEMA = " +
         quote_string(database);
}

}  // namespace

void Parser::show() {
  accept("EXTENDED");  // It adds only what the storage engine keeps for itself, which no query can read.
  const bool full = accept("FULL");
  accept_any({"GLOBAL", "SESSION", "LOCAL", "STORAGE"});
  if (accept("VARIABLES")) return show_server_values(Syntax::Form::show_variables);
  if (accept("STATUS")) return show_server_values(Syntax::Form::show_status);
  if (accept_any({"DATABASES", "SCHEMAS"})) {
    answer_from_catalog("SELECT SCHEMA_NAME AS `Database` FROM information_schema.SCHEMATA WHERE TRUE", "1",
                        "SCHEMA_NAME");
  } else if (accept("TABLES")) {
    const std::string database = shown_database();
    answer_from_catalog(fmt::format("SELECT TABLE_NAME AS {}{} FROM information_schema.TABLES WHERE TABLE_SCHEMA = {}",
                                    quote_name("Tables_in_" + database), full ? ", TABLE_TYPE AS `Table_type`" : "",
                                    quote_string(database)),
                        "CAST(TABLE_NAME AS BINARY)", "TABLE_NAME");
  } else if (accept_pair("TABLE", "STATUS")) {
    answer_from_catalog(select_table_status(shown_database()), "1", "TABLE_NAME");
  } else if (accept_any({"COLUMNS", "FIELDS"})) {
    expect_any({"FROM", "IN"});
    const TableName table = shown_table();
    answer_from_catalog(select_columns(table, full), "ORDINAL_POSITION", "COLUMN_NAME");
    syntax_.described = table;
  } else if (accept_any({"INDEX", "INDEXES", "KEYS"})) {
    expect_any({"FROM", "IN"});
    const TableName table = shown_table();
    answer_from_catalog(select_indexes(table), "INDEX_NAME <> 'PRIMARY', INDEX_NAME, SEQ_IN_INDEX", "INDEX_NAME");
    syntax_.described = table;
  } else if (accept_pair("CREATE", "TABLE") || accept_pair("CREATE", "VIEW")) {
    const TableName table = shown_table();
    expect_end();
    restart_with("SELECT * FROM " + quote_name(table));
    syntax_.form = Syntax::Form::show_create;
  } else if (accept("ENGINES")) {
    answer_from_catalog("SELECT * FROM information_schema.ENGINES WHERE TRUE", "1", "ENGINE");
  } else if (accept("CHARSET") || accept_pair("CHARACTER", "SET")) {
    answer_from_catalog(
        "SELECT CHARACTER_SET_NAME AS `Charset`, DESCRIPTION AS `Description`, DEFAULT_COLLATE_NAME AS `Default "
        "collation`, MAXLEN AS `Maxlen` FROM information_schema.CHARACTER_SETS WHERE TRUE",
        "1", "CHARACTER_SET_NAME");
  } else if (accept("COLLATION")) {
    answer_from_catalog(
        "SELECT COLLATION_NAME AS `Collation`, CHARACTER_SET_NAME AS `Charset`, ID AS `Id`, IS_DEFAULT AS `Default` "
        "FROM information_schema.COLLATIONS WHERE TRUE",
        "1", "COLLATION_NAME");
  } else {
    refuse(
        "this SHOW could reveal accounts, other connections or the server's set-up. These work: SHOW DATABASES, "
        "TABLES, TABLE STATUS, COLUMNS, INDEX, CREATE TABLE, VARIABLES, STATUS, ENGINES, CHARSET and COLLATION.");
  }
  if (syntax_.described) syntax_.tables.push_back(*syntax_.described);
}

void Parser::show_server_values(Syntax::Form form) {
  syntax_.form = form;
  const std::uint32_t first = at_;
  if (accept("LIKE")) {
    string();
  } else if (accept("WHERE")) {
    expression();
    const auto is_query = [](const Token& token) { return token.key == "SELECT" || token.key == "VALUES"; };
    if (!syntax_.calls.empty() || !syntax_.tables.empty() || std::ranges::any_of(syntax_.tokens, is_query)) {
      refuse("this SHOW takes no functions or subqueries. Filter it with LIKE, = or IN.");
    }
  }
  syntax_.show_filter = {first, at_};
  expect_end();
}

void Parser::describe() {
  const TableName table = shown_table();
  std::string select = select_columns(table, false);
  if (at_name() || peek().kind == TokenKind::string) {
    select += " AND COLUMN_NAME LIKE " + quote_string(value_of(syntax_.tokens[at_++], syntax_.arena));
  }
  answer_from_catalog(select, "ORDINAL_POSITION", "COLUMN_NAME");
  syntax_.described = table;
  syntax_.tables.push_back(table);
}

TableName Parser::shown_table() {
  TableName table{.database = std::string(default_database_), .name = std::string(name("a table"))};
  if (accept(".")) table.database = std::exchange(table.name, name("a table"));
  if (accept_any({"FROM", "IN"})) table.database = name("a database");
  return table;
}

std::string Parser::shown_database() {
  if (accept_any({"FROM", "IN"})) return syntax_.listed_database.emplace(name("a database"));
  if (default_database_.empty())
    fail(ErrorKind::unknown_table, "There is no default database. Add FROM and a database's name.");
  return std::string(default_database_);
}

void Parser::answer_from_catalog(const std::string& select, std::string_view order, std::string_view like_column) {
  std::string sql = select;
  if (accept("LIKE")) {
    sql += fmt::format(" AND {} LIKE {}", like_column, quote_string(string()));
  } else if (accept("WHERE")) {
    // As in SHOW, the condition sees the headers.
    const std::uint32_t first = at_;
    expression();
    sql += fmt::format(" HAVING {}", syntax_.text_of({first, at_}));
  }
  expect_end();
  restart_with(fmt::format("{} ORDER BY {}", sql, order));
}

}  // namespace sqlscout::sql
