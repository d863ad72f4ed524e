#include "schema_index/families.hpp"

#include <algorithm>
#include <map>

#include "sql/syntax/words.hpp"
#include "support/text.hpp"

namespace sqlscout::schema_index {
namespace {

bool is_scratch_mark(std::string_view mark) {
  static const sql::WordSet marks("bak back backup bk bkp copy old tmp temp test 备份 副本 临时");
  const std::string lower = to_lower(mark);
  return marks.contains(std::string_view(lower).substr(0, lower.find_first_of("_0123456789")));
}

// Shards drift apart as columns are added, so three quarters in common is enough.
bool have_same_columns(const sql::Table& left, const sql::Table& right) {
  const std::size_t most = std::max(left.columns.size(), right.columns.size());
  std::size_t shared = 0;
  for (std::size_t i = 0; i < left.columns.size(); ++i) {
    const std::string& name = left.columns[i].name;
    if ((i < right.columns.size() && right.columns[i].name == name) || right.find_column(name) != nullptr) ++shared;
  }
  return shared * 4 >= most * 3;
}

// Levels of a hierarchy look like shards, but one has the other's key: category2.category1_id.
bool holds_key_of(const sql::Table& table, const sql::Table& other, std::string_view stem) {
  const std::string key = to_lower(other.id.name.substr(stem.rfind('_') + 1)) + "_id";
  return std::ranges::count(table.foreign_keys, other.id, &sql::ForeignKey::to) > 0 ||
         (table.find_column(key) != nullptr && other.find_column(key) == nullptr);
}

bool is_next_shard(const sql::Table& table, const sql::Table& last, std::string_view stem) {
  const bool is_level = last.id.name != stem && (holds_key_of(table, last, stem) || holds_key_of(last, table, stem));
  return !is_level && have_same_columns(table, last);
}

// pay_9 comes before pay_10, and the unnumbered table first.
void order_members(Family& family) {
  std::ranges::sort(family.members, {}, [&](const TablePointer& table) {
    const std::string_view suffix = std::string_view(table->id.name).substr(family.name.size());
    const std::string_view number = suffix.substr(std::min(suffix.size(), suffix.find_first_of("0123456789")));
    return std::pair(std::min(number.size(), number.find_first_not_of("0123456789")), suffix);
  });
}

using FamilyByName = std::map<std::pair<std::string_view, std::string_view>, std::size_t>;

void mark_copy(Family& family, std::span<const Family> families, const FamilyByName& by_name) {
  const sql::Table& table = *family.usual();
  const std::string_view name = family.name;
  for (std::size_t cut = name.find('_'); cut != std::string_view::npos; cut = name.find('_', cut + 1)) {
    const std::string_view head = name.substr(0, cut);
    const std::string_view tail = name.substr(cut + 1);
    for (const auto& [original, mark] : {std::pair(head, tail), std::pair(tail, head)}) {
      const auto found = by_name.find({table.id.database, original});
      if (found == by_name.end() || family.is_scratch) continue;
      family.is_scratch = is_scratch_mark(mark);
      if (family.is_scratch || have_same_columns(table, *families[found->second].usual())) family.copy_mark = mark;
    }
  }
}

}  // namespace

std::string_view shard_stem(std::string_view name) {
  if (name.empty() || !is_ascii_digit(name.back())) return {};
  std::string_view stem = name.substr(0, name.find_last_not_of("0123456789_-") + 1);
  // A partition's or a quarter's letter: orders_p3, sales_2024q1.
  if (stem.size() > 2 && std::string_view("pqmPQM").contains(stem.back()) && !is_ascii_letter(stem[stem.size() - 2])) {
    stem = stem.substr(0, stem.find_last_not_of("0123456789_-", stem.size() - 2) + 1);
  }
  return stem;
}

std::vector<Family> group_into_families(std::span<const TablePointer> tables) {
  std::map<std::pair<std::string_view, std::string_view>, std::size_t> numbered;
  for (const TablePointer& table : tables) {
    if (const auto stem = shard_stem(table->id.name); !stem.empty()) ++numbered[{table->id.database, stem}];
  }
  std::vector<Family> families;
  FamilyByName by_name;
  for (const TablePointer& table : tables) {
    std::string_view name = table->id.name;
    if (const auto stem = shard_stem(name); !stem.empty() && numbered[{table->id.database, stem}] > 1) {
      const auto found = by_name.find({table->id.database, stem});
      if (found != by_name.end() && is_next_shard(*table, *families[found->second].members.back(), stem)) {
        families[found->second].members.push_back(table);
        continue;
      }
      name = stem;
    }
    by_name[{table->id.database, name}] = families.size();
    families.push_back({{table}, name});
  }
  for (Family& family : families) {
    if (family.members.size() == 1) family.name = family.members.front()->id.name;
    order_members(family);
  }
  for (Family& family : families) mark_copy(family, families, by_name);
  return families;
}

}  // namespace sqlscout::schema_index
