#include "sql/approve/rewrite.hpp"

#include "sql/approve/builtins.hpp"
#include "sql/approve/edits.hpp"
#include "sql/quote.hpp"
#include "support/text.hpp"

namespace sqlscout::sql {
namespace {

std::string unique_name(const Cte& cte) { return fmt::format("`sqlscout cte {}`", cte.name_token); }

class Rewriter {
 public:
  Rewriter(const Syntax& syntax, const Resolution& resolution)
      : syntax_(syntax), resolution_(resolution), edits_(syntax) {}

  std::string run(const ApprovalOptions& options, Findings& findings) {
    for (const Binding* binding : resolution_.bindings) {
      if (binding != nullptr && binding->needs_qualifier) qualify(*binding);
    }
    for (const Cte* cte : resolution_.ctes) edits_.replace({cte->name_token, cte->name_token + 1}, unique_name(*cte));
    for (const Block* block : resolution_.blocks) {
      expand_stars(*block);
      for (const Relation* relation : block->relations) pin(*relation);
      for (const Join* join : block->select->joins) {
        if (join->natural) spell_out(*join, *block);
      }
    }
    keep_expression_names();
    if (options.row_limit && syntax_.form == Syntax::Form::query) limit_rows(*options.row_limit);
    for (const Field* field : resolution_.result->fields) findings.column_names.emplace_back(field->name);
    return edits_.render(syntax_.span);
  }

 private:
  static void append_column(std::string& text, ColumnOf column) {
    if (column.relation->shares_name) text.append(quote_name(column.relation->table->id.database)).append(".");
    append_quoted_name(text, column.relation->name);
    text += '.';
    append_quoted_name(text, column.name());
  }

  void qualify(const Binding& binding) {
    std::string text;
    append_column(text, binding.column);
    edits_.replace(binding.expr->span, std::move(text));
  }

  void expand_stars(const Block& block) {
    const bool is_table = block.select->form == Select::Form::table;
    // With one table and nothing around it, a bare name has one meaning, and the server reads it sooner.
    const bool bare = block.is_result && block.relations.size() == 1;
    for (auto output = block.outputs.begin(); output != block.outputs.end();) {
      const SelectItem* item = output->item;
      if (item == nullptr || item->expr->kind != Expr::Kind::star) {
        ++output;
        continue;
      }
      std::string text = is_table ? "SELECT " : "";
      for (const auto first = output; output != block.outputs.end() && output->item == item; ++output) {
        if (output != first) text += ',';
        bare ? append_quoted_name(text, output->origin.name()) : append_column(text, output->origin);
      }
      edits_.replace(item->span, is_table ? text + " FROM" : std::move(text));
    }
  }

  void pin(const Relation& relation) {
    if (relation.cte == nullptr) return;
    const TableSource& source = *relation.source;
    edits_.replace(source.name_span, unique_name(*relation.cte));
    if (source.alias.empty()) edits_.insert_before(source.selector_span.end, "AS " + quote_name(source.name));
  }

  void spell_out(const Join& join, const Block& block) {
    std::vector<std::string> names;
    for (const SharedColumn& shared : block.shared) {
      if (shared.join == &join) names.push_back(quote_name(shared.left.name()));
    }
    edits_.replace({join.span.first, join.span.first + 1}, "");
    edits_.insert_before(join.span.end,
                         names.empty() ? "ON TRUE" : fmt::format("USING ({})", sqlscout::join(names, ",")));
  }

  // An expression without an alias is named by its text, and other clauses may use that name.
  void keep_expression_names() {
    constexpr std::size_t longest_name = 64;
    std::vector<const Output*> renamed;
    for (const Block* block : resolution_.blocks) {
      for (const Output& output : block->outputs) {
        if (output.item == nullptr || output.item->alias || output.origin.relation != nullptr) continue;
        const std::string_view name = output.field->name;
        const bool is_legal = name.size() <= longest_name && std::ranges::all_of(name, [](char c) {
                                return c != '\0' && static_cast<unsigned char>(c) < 0xF0;
                              });
        if (is_legal && edits_.changes(output.item->span)) renamed.push_back(&output);
      }
    }
    for (const Output* output : renamed) {
      edits_.insert_before(output->item->span.end, "AS " + quote_name(output->field->name));
    }
  }

  void limit_rows(std::uint64_t most) {
    // On MariaDB a LIMIT after parentheses would replace the one inside them.
    const Query* query = syntax_.query;
    while (!query->limit && query->order_by.empty() && query->terms.size() == 1 && query->terms[0].query != nullptr) {
      query = query->terms[0].query;
    }
    if (!query->limit) {
      edits_.insert_before(query->span.end, fmt::format("LIMIT {}", most));
    } else if (query->limit->count_token != 0 && query->limit->count > most) {
      edits_.replace({query->limit->count_token, query->limit->count_token + 1}, std::to_string(most));
    }
  }

  const Syntax& syntax_;
  const Resolution& resolution_;
  Edits edits_;
};

}  // namespace

std::string rewrite(const Syntax& syntax, const Resolution& resolution, const ApprovalOptions& options,
                    Findings& findings) {
  return Rewriter(syntax, resolution).run(options, findings);
}

std::string rewrite_server_values(const Syntax& syntax) {
  Edits edits(syntax);
  if (syntax.form == Syntax::Form::show_status) return edits.render(syntax.span);
  const Span filter = syntax.show_filter;
  std::string text = fmt::format("{} WHERE Variable_name IN ('{}')", edits.render({0, filter.first}),
                                 join(allowed_variables(), "','"));
  if (filter.empty()) return text;
  const bool is_like = syntax.tokens[filter.first].key == "LIKE";
  return fmt::format("{} AND ({}{})", text, is_like ? "Variable_name LIKE " : "",
                     edits.render({filter.first + 1, filter.end}));
}

}  // namespace sqlscout::sql
