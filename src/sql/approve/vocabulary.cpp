#include "sql/approve/vocabulary.hpp"

#include <array>

#include "sql/approve/builtins.hpp"
#include "sql/quote.hpp"
#include "sql/syntax/lexer.hpp"
#include "sql/syntax/words.hpp"
#include "support/text.hpp"

namespace sqlscout::sql {
namespace {

// Functions of other databases that models reach for.
constexpr std::array<std::pair<std::string_view, std::string_view>, 16> replacements{{
    {"ARRAY_AGG", "JSON_ARRAYAGG"},
    {"DATEADD", "DATE_ADD(x, INTERVAL n DAY)"},
    {"DATEPART", "EXTRACT(MONTH FROM x)"},
    {"DATE_PART", "EXTRACT(MONTH FROM x)"},
    {"DATE_TRUNC", "DATE_FORMAT(x, '%Y-%m-01')"},
    {"GETDATE", "NOW()"},
    {"IIF", "IF"},
    {"JULIANDAY", "DATEDIFF or TO_DAYS"},
    {"LEN", "CHAR_LENGTH"},
    {"LISTAGG", "GROUP_CONCAT"},
    {"NVL", "IFNULL"},
    {"SPLIT_PART", "SUBSTRING_INDEX"},
    {"STRFTIME", "DATE_FORMAT"},
    {"STRING_AGG", "GROUP_CONCAT"},
    {"TO_CHAR", "DATE_FORMAT"},
    {"TO_DATE", "STR_TO_DATE"},
}};

bool is_harmful_builtin(std::string_view name) {
  static const WordSet harmful(
      "BENCHMARK DEFAULT FOUND_ROWS GET_LOCK IS_FREE_LOCK IS_USED_LOCK LASTVAL LAST_INSERT_ID LOAD_FILE "
      "MASTER_GTID_WAIT MASTER_POS_WAIT NEXTVAL RELEASE_ALL_LOCKS RELEASE_LOCK ROW_COUNT SETVAL SLEEP SOURCE_POS_WAIT "
      "UUID_SHORT VALUES WAIT_FOR_EXECUTED_GTID_SET");
  std::string upper(name);
  std::ranges::transform(upper, upper.begin(), ascii_upper);
  return harmful.contains(upper);
}

std::string advice_on_function(const Expr& call, const Dialect& dialect) {
  if (is_harmful_builtin(call.text)) return "It does more than compute a value from the rows. Remove it.";
  if (std::string advice = advice_on_lookalikes(call.text); !advice.empty()) return advice;
  const auto* replacement = std::ranges::find(replacements, call.text, [](const auto& pair) { return pair.first; });
  if (replacement != replacements.end()) return fmt::format("Use {}.", replacement->second);
  const auto nearest = nearest_names(call.text, allowed_functions(dialect));
  return fmt::format("{}A stored function runs only if SQLSCOUT_FUNCTIONS names it.",
                     nearest.empty() ? "" : fmt::format("Nearest, without backticks: {}. ", join(nearest, ", ")));
}

bool is_allowed_variable(std::string_view token) {
  std::string name = to_lower(token.substr(2));
  for (const std::string_view scope : {"session.", "global.", "local."}) {
    if (name.starts_with(scope)) name.erase(0, scope.size());
  }
  return std::ranges::find(allowed_variables(), name) != allowed_variables().end();
}

void check_reserved_names(const Syntax& syntax, const Dialect& dialect) {
  constexpr int mysql_8 = 80000;
  constexpr int mariadb_10_6 = 100600;
  if (dialect.version < (dialect.mariadb ? mariadb_10_6 : mysql_8)) return;
  for (const std::uint32_t position : syntax.doubtful_names) {
    const Token& token = syntax.tokens[position];
    if (token.reserved == (dialect.mariadb ? Reserved::in_mariadb : Reserved::in_mysql)) {
      fail(ErrorKind::syntax, "Syntax error at {}: {} is a reserved word. Write `{}` to use it as a name.",
           syntax.position_of(position), token.key, token.text);
    }
  }
}

}  // namespace

bool check_vocabulary(const Syntax& syntax, const Policy& policy, const Table* view) {
  const auto refuse = [&](std::uint32_t token, const std::string& what, std::string_view advice) {
    if (view == nullptr) fail(ErrorKind::refused, "Refused at {}: {}. {}", syntax.position_of(token), what, advice);
    fail(ErrorKind::refused, "Refused: in the view {}, {}. {} Or query the view's tables instead.",
         display_name(view->id, policy.default_database()), what, advice);
  };
  if (view == nullptr) check_reserved_names(syntax, policy.dialect());
  bool calls_stored_function = false;
  for (const Expr* call : syntax.calls) {
    if (!call->stored && is_allowed_function(call->text, policy.dialect())) {
      if (!has_builtin_arity(call->text, call->arguments.size())) {
        refuse(call->span.first, fmt::format("{}() has the wrong number of arguments", call->text), "Correct them.");
      }
      continue;
    }
    // A bare name could also mean a built-in that is not allowed, so these are never taken for stored functions.
    const std::string& usual_database = view != nullptr ? view->id.database : policy.default_database();
    if ((!call->database.empty() || !is_harmful_builtin(call->text)) &&
        policy.allows_stored_function(
            {call->database.empty() ? usual_database : std::string(call->database), std::string(call->text)})) {
      calls_stored_function = true;
      continue;
    }
    refuse(call->span.first, fmt::format("{}() is not an allowed built-in function", call->text),
           advice_on_function(*call, policy.dialect()));
  }
  for (const std::uint32_t position : syntax.variables) {
    const std::string_view variable = syntax.tokens[position].text;
    if (is_allowed_variable(variable)) continue;
    refuse(position, fmt::format("{} is not an allowed variable", variable), "SHOW VARIABLES lists those that are.");
  }
  return calls_stored_function;
}

}  // namespace sqlscout::sql
