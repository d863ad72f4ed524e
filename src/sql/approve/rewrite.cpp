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
  Rewriter(const Syntax& syntax, const Resolution& resolution, const ProtectedFlow& flow, const Narrowing& narrowing)
      : syntax_(syntax), resolution_(resolution), flow_(flow), narrowing_(narrowing), edits_(syntax) {}

  std::string run(const ApprovalOptions& options) {
    // First, so that a mask replaces its column's qualified name.
    for (const Block* block : resolution_.blocks) write_outputs(*block);
    for (const Binding* binding : resolution_.blocks.front()->bindings) {
      if (binding != nullptr) qualify(*binding);
    }
    for (const Cte* cte : resolution_.ctes) edits_.replace({cte->name_token, cte->name_token + 1}, unique_name(*cte));
    for (const Block* block : resolution_.blocks) {
      for (const Relation* relation : block->relations) {
        if (relation->cte != nullptr) rename(*relation, unique_name(*relation->cte));
        if (narrowing_.conditions.contains(relation->table)) apply_condition(*relation);
      }
      for (const Join* each : block->select->joins) {
        if (each->natural) spell_out(*each, *block);
      }
    }
    keep_expression_names();
    if (options.row_limit && syntax_.form == Syntax::Form::query) limit_rows(*options.row_limit);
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
    const Relation* relation = binding.column.relation;
    // A narrowed table becomes a derived one, which answers only to its exact alias.
    const bool narrowed = relation != nullptr && narrowing_.conditions.contains(relation->table);
    if (!binding.needs_qualifier && !(narrowed && !binding.expr->table.empty())) return;
    std::string text;
    append_column(text, binding.column);
    edits_.replace(binding.expr->span, std::move(text));
  }

  void write_outputs(const Block& block) {
    for (auto output = block.outputs.begin(); output != block.outputs.end();) {
      const SelectItem* item = output->item;
      const auto next = std::find_if(output + 1, block.outputs.end(), [&](const Output& o) { return o.item != item; });
      if (item != nullptr && item->expr->kind == Expr::Kind::star) {
        edits_.replace(item->span, star(block, {output, next}));
      } else if (item != nullptr && flow_.masks(block, *output)) {
        edits_.replace(item->span, quote_string(masked_value));
      }
      output = next;
    }
  }

  [[nodiscard]] std::string star(const Block& block, std::span<const Output> outputs) const {
    // With one table and nothing around it, a bare name has one meaning, and the server reads it sooner.
    const bool bare = block.is_result && block.relations.size() == 1;
    std::string text;
    for (const Output& output : outputs) {
      if (!text.empty()) text += ',';
      const bool masked = flow_.masks(block, output);
      if (masked) text += quote_string(masked_value) + " AS ";
      bare || masked ? append_quoted_name(text, output.origin.name()) : append_column(text, output.origin);
    }
    return block.select->form == Select::Form::table ? fmt::format("SELECT {} FROM", text) : text;
  }

  void rename(const Relation& relation, std::string text) {
    const TableSource& source = *relation.source;
    if (source.alias.empty()) text += " AS " + quote_name(source.name);
    edits_.replace({source.name_span.first, source.selector_span.end}, std::move(text));
  }

  void apply_condition(const Relation& relation) {
    const TableSource& source = *relation.source;
    std::vector<std::string> columns;
    for (const Field* field : relation.fields) {
      if (field != nullptr && !field->hidden) columns.push_back(quote_name(field->name));
    }
    // A derived table with a LIMIT is neither merged into the query nor given its conditions.
    rename(relation, fmt::format("(SELECT {} FROM {} {} {} WHERE {}{})", columns.empty() ? "1" : join(columns, ","),
                                 quote_name(relation.table->id), edits_.render(source.selector_span),
                                 edits_.render(source.hint_span), narrowing_.conditions.at(relation.table),
                                 narrowing_.isolated ? " LIMIT 9223372036854775807" : ""));
    if (!source.hint_span.empty()) edits_.replace(source.hint_span, "");
  }

  void spell_out(const Join& natural, const Block& block) {
    std::vector<std::string> names;
    for (const SharedColumn& shared : block.shared) {
      if (shared.join == &natural) names.push_back(quote_name(shared.left.name()));
    }
    edits_.replace({natural.span.first, natural.span.first + 1}, "");
    edits_.insert_before(natural.span.end, names.empty() ? "ON TRUE" : fmt::format("USING ({})", join(names, ",")));
  }

  // An expression without an alias is named by its text, and other clauses may use that name.
  void keep_expression_names() {
    constexpr std::size_t longest_name = 64;
    std::vector<const Output*> renamed;
    for (const Block* block : resolution_.blocks) {
      for (const Output& output : block->outputs) {
        if (output.item == nullptr || output.item->alias || output.item->expr->kind == Expr::Kind::star) continue;
        const std::string_view name = output.field->name;
        const bool is_legal =
            count_characters(name) <= longest_name && !name.ends_with(' ') &&
            std::ranges::all_of(name, [](char c) { return c != '\0' && static_cast<unsigned char>(c) < 0xF0; });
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
  const ProtectedFlow& flow_;
  const Narrowing& narrowing_;
  Edits edits_;
};

}  // namespace

std::string rewrite(const Syntax& syntax, const Resolution& resolution, const ProtectedFlow& flow,
                    const Narrowing& narrowing, const ApprovalOptions& options) {
  return Rewriter(syntax, resolution, flow, narrowing).run(options);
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
