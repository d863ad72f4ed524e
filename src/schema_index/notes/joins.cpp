#include "schema_index/notes/joins.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace sqlscout::schema_index {
namespace {

std::string text_between(std::string_view text, const ReadName& left, const ReadName& right) {
  std::string gap = to_lower(text.substr(left.written.end, right.written.begin - left.written.end));
  std::erase_if(gap, [](char c) { return c == '`' || is_ascii_space(c); });
  return gap;
}

bool is_one_column(const ReadName& name) {
  return name.meaning.kind == NameMeaning::Kind::found && name.meaning.subjects.size() == 1 &&
         !name.meaning.subjects[0].column.empty();
}

bool is_unique_in(const sql::Table& table, std::span<const std::string> columns) {
  return std::ranges::any_of(table.indexes, [&](const sql::Index& index) {
    return index.is_unique() && std::ranges::is_permutation(index.columns, columns);
  });
}

void turn_round(sql::ForeignKey& key) {
  std::swap(key.from, key.to);
  std::swap(key.from_columns, key.to_columns);
}

}  // namespace

std::vector<sql::ForeignKey> joins_in(std::string_view text, std::span<const ReadName> names,
                                      const sql::Catalog& catalog) {
  std::vector<sql::ForeignKey> keys;
  const ReadName* last = nullptr;
  for (std::size_t i = 0; i + 1 < names.size(); ++i) {
    const ReadName& left = names[i];
    const ReadName& right = names[i + 1];
    if (!is_one_column(left) || !is_one_column(right) || right.written.parts.size() == 1) continue;
    if (const std::string sign = text_between(text, left, right); sign != "=" && sign != "->" && sign != "→") continue;
    const NoteSubject& from = left.meaning.subjects[0];
    const NoteSubject& to = right.meaning.subjects[0];
    const bool continues = last != nullptr && text_between(text, *last, left) == "and";
    if (continues && keys.back().from != from.table) turn_round(keys.back());
    if (!continues || keys.back().from != from.table || keys.back().to != to.table) {
      keys.push_back({.from = from.table, .to = to.table});
    }
    keys.back().from_columns.push_back(from.column);
    keys.back().to_columns.push_back(to.column);
    last = &names[++i];
  }
  for (sql::ForeignKey& key : keys) {
    if (is_unique_in(*catalog.find(key.from), key.from_columns) &&
        !is_unique_in(*catalog.find(key.to), key.to_columns)) {
      turn_round(key);
    }
  }
  return keys;
}

}  // namespace sqlscout::schema_index
