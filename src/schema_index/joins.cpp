#include "schema_index/joins.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>

#include "schema_index/weights.hpp"
#include "schema_index/words.hpp"
#include "sql/syntax/words.hpp"
#include "support/text.hpp"

namespace sqlscout::schema_index {
namespace {

// A column that more tables share, such as tenant_id, says little about any two of them.
constexpr std::size_t most_sharing_tables = 24;

using Stems = std::vector<std::string>;

const sql::Column* primary_key_of(const sql::Table& table) {
  for (const sql::Index& index : table.indexes) {
    if (index.kind == sql::Index::Kind::primary)
      return index.columns.size() == 1 ? table.find_column(index.columns.front()) : nullptr;
  }
  return table.find_column("id");
}

bool is_unique_in(const sql::Table& table, const sql::Column& column) {
  return std::ranges::any_of(table.indexes, [&](const sql::Index& index) {
    return index.is_unique() && index.columns.size() == 1 && index.columns.front() == column.name;
  });
}

bool can_join(const sql::Column& left, const sql::Column& right) {
  const auto kind = [](const sql::Column& column) {
    const sql::TypeFamily family = column.family();
    return family == sql::TypeFamily::decimal ? sql::TypeFamily::integer : family;
  };
  return kind(left) == kind(right);
}

bool is_reference(const sql::Table& table, const sql::Column& column) {
  const sql::Column* own = primary_key_of(table);
  return own != nullptr && own->name != "id" && own != &column && !is_unique_in(table, column);
}

// "product_id" for "parent_product_id".
std::string_view last_two_parts(std::string_view name) {
  return name.substr(name.substr(0, name.rfind('_')).rfind('_') + 1);
}

std::string run_together(std::span<const std::string> stems) { return join(stems, ""); }

}  // namespace

class Joins::Builder {
 public:
  Builder(std::span<const Family> families, std::vector<std::vector<Link>>& links)
      : families_(families), links_(links) {
    for (std::uint32_t i = 0; i < families.size(); ++i) {
      for (const TablePointer& table : families[i].members) positions_.emplace(table->id, i);
    }
  }

  void add_stated(const sql::ForeignKey& key, JoinBasis basis) {
    const auto from = positions_.find(key.from);
    const auto to = positions_.find(key.to);
    if (from != positions_.end() && to != positions_.end()) add(from->second, {to->second, 1, basis, true, &key});
  }

  // Within one database, whose families are [first, end).
  void infer(std::uint32_t first, std::uint32_t end) {
    by_ending_.clear();
    for (std::uint32_t i = first; i < end; ++i) {
      if (families_[i].is_scratch) continue;
      const Stems& stems = stems_of(families_[i].name);
      for (std::size_t skipped = 0; skipped < stems.size(); ++skipped) {
        by_ending_[run_together(std::span(stems).subspan(skipped))].push_back({i, skipped});
      }
    }
    std::unordered_map<std::string_view, const KeyName*> spellings;
    std::map<std::string, KeyName> keys;
    for (std::uint32_t i = first; i < end; ++i) {
      if (families_[i].is_scratch) continue;
      for (const sql::Column& column : families_[i].usual()->columns) {
        const auto [known, is_new] = spellings.try_emplace(column.name);
        if (is_new) known->second = key_named(column.name, keys);
        if (known->second != nullptr) known->second->holders.push_back({i, &column});
      }
    }
    for (const auto& [name, key] : keys) link_holders(key);
  }

 private:
  struct Holder {
    std::uint32_t family;
    const sql::Column* column;
  };
  // A table whose name ends in some words, after `skipped` others.
  struct Namesake {
    std::uint32_t family;
    std::size_t skipped;
  };
  // The columns of one key-like name.
  struct KeyName {
    Stems subject;  // "billing", "address" for billing_address_id.
    std::string suffix;
    mutable std::vector<Holder> holders;
  };

  const Stems& stems_of(std::string_view name) {
    const auto [known, is_new] = stems_.try_emplace(name);
    if (!is_new) return known->second;
    split_words(name, words_);
    for (const Word& word : words_) {
      if (word.is_lone_character || is_ascii(word.text.front()) || count_characters(word.text) != 2)
        known->second.push_back(stemmer_.term_of(word.text));
    }
    return known->second;
  }

  const KeyName* key_named(std::string_view name, std::map<std::string, KeyName>& keys) {
    static const sql::WordSet suffixes("id uuid guid key code no num number sn fk 号 码");
    Stems subject = stems_of(name);
    if (subject.size() == 1 && subject[0].size() > 2 && subject[0].ends_with("id") && to_lower(name) == subject[0]) {
      subject = {stemmer_.term_of(name.substr(0, name.size() - 2)), "id"};  // userid
    }
    if (subject.size() > 1 && (subject.front() == "id" || subject.front() == "fk"))
      std::ranges::rotate(subject, subject.begin() + 1);
    if (subject.size() < 2 || !suffixes.contains(subject.back())) return nullptr;
    const std::string whole = run_together(subject);
    std::string suffix = std::move(subject.back());
    subject.pop_back();
    if (subject.size() > 1 && (subject.back() == "编" || subject.back() == "代")) subject.pop_back();
    return &keys.try_emplace(whole, KeyName{std::move(subject), std::move(suffix)}).first->second;
  }

  // The tables named after the longest ending of the subject: billing_address_id may mean addresses.
  std::span<const Namesake> namesakes_of(const KeyName& key) const {
    for (std::size_t skipped = 0; skipped < key.subject.size(); ++skipped) {
      const auto found = by_ending_.find(run_together(std::span(key.subject).subspan(skipped)));
      if (found != by_ending_.end()) return found->second;
      if (key.suffix != "id") break;
    }
    return {};
  }

  // Among namesakes, the one that shares most of its prefix with the holder's table, and has the least besides.
  std::optional<Holder> target_of(const Holder& holder, const KeyName& key, std::span<const Namesake> namesakes) {
    const Stems& own = stems_of(families_[holder.family].name);
    std::optional<Holder> best;
    std::ptrdiff_t best_fit = 0;
    bool is_tied = false;
    for (const auto& [family, skipped] : namesakes) {
      const sql::Table& table = *families_[family].usual();
      const sql::Column* column = table.find_column(holder.column->name);
      // A table that has a key of its own only refers to what its other ids name.
      const sql::Column* alike = column != nullptr ? column : table.find_column(last_two_parts(holder.column->name));
      if (alike != nullptr && key.suffix == "id" && is_reference(table, *alike)) continue;
      if (column == nullptr) column = key.suffix == "id" ? primary_key_of(table) : table.find_column(key.suffix);
      if (column == nullptr || !can_join(*column, *holder.column)) continue;
      const auto prefix = std::span(stems_of(families_[family].name)).first(skipped);
      const std::ptrdiff_t shared = std::ranges::mismatch(prefix, own).in1 - prefix.begin();
      const std::ptrdiff_t unshared = std::ssize(prefix) - shared;
      const std::ptrdiff_t fit = shared - 2 * unshared;
      if (unshared > 1 || (best && fit < best_fit)) continue;
      is_tied = best && fit == best_fit;
      best = {family, column};
      best_fit = fit;
    }
    return is_tied ? std::nullopt : best;
  }

  void link_holders(const KeyName& key) {
    constexpr std::size_t most_namesakes = 50;
    const auto is_owner = [&](const Holder& holder) {
      return primary_key_of(*families_[holder.family].usual()) == holder.column;
    };
    std::vector<Holder> owners;
    std::ranges::copy_if(key.holders, std::back_inserter(owners), is_owner);
    const std::optional<Holder> precedent = precedent_of(key);
    std::span<const Namesake> namesakes = namesakes_of(key);
    if (namesakes.size() > most_namesakes) namesakes = {};
    std::vector<Holder> loose;
    for (const Holder& holder : key.holders) {
      if (stated_link(holder) != nullptr) continue;
      std::optional<Holder> target = parent_by_name(holder, owners);
      if (!target) target = precedent;
      if (!target) target = target_of(holder, key, namesakes);
      if (!target && owners.size() == 1) target = owners.front();
      if (!target && is_parent(key)) {
        if (const sql::Column* own = primary_key_of(*families_[holder.family].usual())) target = {holder.family, own};
      }
      // A column that numbers its own rows refers to nothing.
      if (target && !holder.column->auto_increment && target->column != holder.column &&
          can_join(*holder.column, *target->column)) {
        add(holder.family, {target->family, weights::inferred_join, JoinBasis::inferred, true, nullptr, holder.column,
                            target->column});
      }
      // Without a primary key there, the target is only a guess, and the others may as well join each other.
      if (!target || primary_key_of(*families_[target->family].usual()) == nullptr) loose.push_back(holder);
    }
    if (loose.size() > most_sharing_tables) return;
    const float weight = 1 / std::pow(static_cast<float>(loose.size()) - 1, weights::sharing_power);
    for (auto left = loose.begin(); left != loose.end(); ++left) {
      for (auto right = left + 1; right != loose.end(); ++right) {
        if (left->family == right->family || !can_join(*left->column, *right->column)) continue;
        add(left->family,
            {right->family, weight, JoinBasis::shared_column, false, nullptr, left->column, right->column});
      }
    }
  }

  [[nodiscard]] const Link* stated_link(const Holder& holder) const {
    for (const Link& link : links_[holder.family]) {
      if (link.key == nullptr) break;  // The stated ones were added first.
      if (link.points_there && std::ranges::count(link.key->from_columns, holder.column->name) > 0) return &link;
    }
    return nullptr;
  }

  // Where nearly all the stated joins of columns of this name lead, which says more than any table's name.
  [[nodiscard]] std::optional<Holder> precedent_of(const KeyName& key) const {
    std::map<std::pair<std::uint32_t, std::string_view>, std::size_t> votes;
    std::size_t all = 0;
    for (const Holder& holder : key.holders) {
      const Link* link = stated_link(holder);
      if (link == nullptr || link->key->to_columns.size() != 1) continue;
      ++votes[{link->other, link->key->to_columns.front()}];
      ++all;
    }
    for (const auto& [target, count] : votes) {
      const sql::Column* column = families_[target.first].usual()->find_column(target.second);
      if (count > 1 && count * 4 >= all * 3 && column != nullptr && !is_parent(key))
        return Holder{target.first, column};
    }
    return std::nullopt;
  }

  static bool is_parent(const KeyName& key) { return key.suffix == "id" && run_together(key.subject) == "parent"; }

  // The table that numbers this key and whose name starts the holder's: promo.rule_id for promo_product.rule_id.
  [[nodiscard]] std::optional<Holder> parent_by_name(const Holder& holder, std::span<const Holder> owners) const {
    if (owners.size() > most_sharing_tables) return std::nullopt;
    const std::string_view name = families_[holder.family].name;
    std::optional<Holder> longest;
    for (const Holder& owner : owners) {
      const std::string_view start = families_[owner.family].name;
      if (owner.column->auto_increment && name.starts_with(start) && name.substr(start.size()).starts_with('_'))
        longest = owner;
    }
    return longest;
  }

  void add(std::uint32_t family, const Link& link) {
    links_[family].push_back(link);
    if (link.other != family)
      links_[link.other].push_back({family, link.weight, link.basis, false, link.key, link.other_column, link.column});
  }

  std::span<const Family> families_;
  std::vector<std::vector<Link>>& links_;
  std::map<sql::TableName, std::uint32_t> positions_;
  std::unordered_map<std::string, std::vector<Namesake>> by_ending_;
  std::unordered_map<std::string_view, Stems> stems_;
  Stemmer stemmer_;
  std::vector<Word> words_;
};

Joins::Joins(std::span<const Family> families, std::span<const Note> notes) : links_(families.size()) {
  Builder builder(families, links_);
  for (const Family& family : families) {
    for (const sql::ForeignKey& key : family.usual()->foreign_keys) builder.add_stated(key, JoinBasis::declared);
  }
  for (const Note& note : notes) {
    for (const sql::ForeignKey& key : note.joins) builder.add_stated(key, JoinBasis::noted);
  }
  for (std::uint32_t first = 0, end = 0; first < families.size(); first = end) {
    while (end < families.size() && families[end].usual()->id.database == families[first].usual()->id.database) ++end;
    builder.infer(first, end);
  }
  for (std::vector<Link>& links : links_) {
    std::ranges::sort(links, {}, [](const Link& link) {
      return std::tuple(link.basis, -link.weight, link.other, link.key, link.column);
    });
    links.shrink_to_fit();
  }
}

Join Joins::spell_out(const Link& link, const sql::Table& table, const sql::Table& other) {
  Join join{link.key != nullptr ? *link.key : sql::ForeignKey{{}, {link.column->name}, {}, {link.other_column->name}},
            link.basis};
  if (link.key == nullptr && !link.points_there) std::swap(join.key.from_columns, join.key.to_columns);
  const sql::Table& from = link.points_there ? table : other;
  if (link.basis == JoinBasis::declared) {
    // A foreign key holds for the shards that it names, whichever are shown.
    if (join.key.from == from.id) return join;
    const auto own = std::ranges::find(from.foreign_keys, join.key.from_columns, &sql::ForeignKey::from_columns);
    if (own != from.foreign_keys.end()) return {*own, link.basis};
    join.basis = JoinBasis::inferred;
  }
  join.key.from = from.id;
  join.key.to = link.points_there ? other.id : table.id;
  return join;
}

}  // namespace sqlscout::schema_index
