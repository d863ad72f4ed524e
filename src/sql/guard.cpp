#include "sql/guard.hpp"

#include "sql/approve/rewrite.hpp"
#include "sql/approve/vocabulary.hpp"
#include "sql/quote.hpp"
#include "sql/resolve/resolution.hpp"
#include "sql/syntax/parser.hpp"

namespace sqlscout::sql {

Statement::Statement(std::string_view text, std::string_view default_database)
    : syntax_(parse_statement(text, default_database)) {}
Statement::Statement(Statement&&) noexcept = default;
Statement& Statement::operator=(Statement&&) noexcept = default;
Statement::~Statement() = default;

const std::vector<TableName>& Statement::tables() const { return syntax_->tables; }

std::vector<TableName> tables_behind(const Table& view) {
  if (view.view_definition.empty() || is_system_database(view.id.database)) return {};
  try {
    return parse_statement(view.view_definition, view.id.database)->tables;
  } catch (const Error&) {
    return {};  // approve() says why, if the view is ever read.
  }
}

ApprovedQuery approve(const Statement& statement, const Catalog& catalog, const Policy& policy,
                      const ApprovalOptions& options) {
  const Syntax& syntax = statement.syntax();
  Findings findings{.describes = syntax.form != Syntax::Form::query};
  check_vocabulary(syntax, policy);
  if (syntax.query == nullptr) return {rewrite_server_values(syntax), std::move(findings)};

  const auto resolution = resolve(syntax, catalog, policy);
  for (const auto& read : resolution->views) {
    if (read->definition != nullptr) check_vocabulary(*read->definition, policy, read->named_view);
  }
  findings.tables = syntax.tables;
  if (syntax.has_hints) findings.notices.emplace_back("Optimizer hints were left out.");
  std::string text = rewrite(syntax, *resolution, options, findings);
  if (findings.describes) findings.column_names.clear();
  if (syntax.form == Syntax::Form::show_create) text = "SHOW CREATE TABLE " + quote_name(syntax.tables.front());
  return {std::move(text), std::move(findings)};
}

}  // namespace sqlscout::sql
