#include "schema_index/index.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>

#include "schema_index/visible.hpp"
#include "support/text.hpp"

namespace sqlscout::schema_index {
namespace {

// Joins are found for one shard, and another may lack the column, or have it hidden.
bool has_its_columns(const sql::Table& table, const sql::ForeignKey& key) {
  const auto has_it = [&](const std::string& name) { return table.find_column(name) != nullptr; };
  return (key.from != table.id || std::ranges::all_of(key.from_columns, has_it)) &&
         (key.to != table.id || std::ranges::all_of(key.to_columns, has_it));
}

const sql::ForeignKey* key_from_any(const Family& family, const sql::ForeignKey& like, const sql::TableName& to) {
  for (const TablePointer& member : family.members) {
    for (const sql::ForeignKey& key : member->foreign_keys) {
      if (key.to == to && key.from_columns == like.from_columns) return &key;
    }
  }
  return nullptr;
}

}  // namespace

Index::Index(const sql::Catalog& catalog, const sql::Policy& policy, Notes notes)
    : notes_(notes ? std::move(notes) : std::make_shared<std::vector<Note>>()) {
  std::vector<TablePointer> tables;
  for (const auto& table : catalog.tables()) {
    auto shown = visible(table, catalog, policy);
    if (shown && shown->refusal.empty()) tables.push_back(std::move(shown));
  }
  std::ranges::sort(tables, {}, &sql::Table::id);
  families_ = group_into_families(tables);
  for (const Family& family : families_) {
    for (const TablePointer& table : family.members) by_name_.emplace_back(&table->id, position_of(family));
  }
  std::ranges::sort(by_name_, [](const auto& left, const auto& right) { return *left.first < *right.first; });
  index_words();
  joins_ = Joins(families_, *notes_);
  find_traits();
}

void Index::index_words() {
  PostingsBuilder notes;
  std::multimap<const Family*, std::pair<const Note*, bool>> notes_by_family;
  for (const Note& note : *notes_) {
    notes.start_document();
    if (note.is_overview) continue;
    notes.add(Field::name, note.title);
    for (const std::string& synonym : note.synonyms) notes.add(Field::synonym, synonym);
    notes.add(Field::column, note.text);
    for (const NoteSubject& subject : note.subjects)
      notes_by_family.emplace(family_of(subject.table), std::pair(&note, subject.column.empty()));
  }
  note_postings_ = notes.finish();

  PostingsBuilder builder;
  std::deque<std::string> labels;
  for (const Family& family : families_) {
    const sql::Table& table = *family.usual();
    builder.start_document();
    builder.add(Field::name, family.name);
    builder.add(Field::comment, table.comment);
    for (const sql::Column& column : table.columns) {
      builder.add(Field::column, column.name);
      builder.add(Field::column_comment, column.comment);
      for (std::string& label : column.labels()) builder.add(Field::label, labels.emplace_back(std::move(label)));
    }
    const auto [first, end] = notes_by_family.equal_range(&family);
    for (auto entry = first; entry != end; ++entry) {
      const auto [note, is_about_table] = entry->second;
      for (const std::string& synonym : note->synonyms)
        builder.add(is_about_table ? Field::synonym : Field::column, synonym);
      builder.add(Field::note, note->text);
    }
  }
  postings_ = builder.finish();
}

void Index::find_traits() {
  traits_.resize(families_.size());
  std::map<std::pair<std::uint32_t, std::string>, std::uint32_t> modules;
  std::vector<Word> words;
  for (std::uint32_t i = 0; i < families_.size(); ++i) {
    const bool same_database = i > 0 && families_[i].usual()->id.database == families_[i - 1].usual()->id.database;
    traits_[i].database = i == 0 ? 0 : traits_[i - 1].database + (same_database ? 0 : 1);
    const auto is_referred_to = [](const Joins::Link& link) {
      return !link.points_there && link.basis != JoinBasis::shared_column;
    };
    traits_[i].centrality = std::log1p(static_cast<float>(std::ranges::count_if(joins_.links(i), is_referred_to)));
    split_words(families_[i].name, words);
    const std::string prefix = words.empty() ? "" : to_lower(words.front().text);
    traits_[i].module = modules.try_emplace({traits_[i].database, prefix}, modules.size()).first->second;
  }
  for (const Term& term : postings_.terms()) {
    for (const Posting& posting : term.postings) {
      if (posting.field == Field::name && !term.spelling.empty())
        traits_[posting.document].name_worth += postings_.rarity(term.postings.size());
    }
  }
}

Question Index::read(std::string_view question) const { return {std::string(question), clues_in(question, postings_)}; }

const Family* Index::family_of(const sql::TableName& table) const {
  const auto found = std::ranges::lower_bound(by_name_, table, {},
                                              [](const auto& entry) -> const sql::TableName& { return *entry.first; });
  return found != by_name_.end() && *found->first == table ? &families_[found->second] : nullptr;
}

std::vector<Join> Index::joins_between(const Hit& hit, const Hit& other) const {
  std::vector<Join> joins;
  const std::uint32_t wanted = position_of(*other.family);
  for (const Joins::Link& link : joins_.links(position_of(*hit.family))) {
    if (link.other != wanted) continue;
    // Beside a surer join, or another like it, a shared column is only noise.
    if (link.basis == JoinBasis::shared_column && !joins.empty()) break;
    Join join = Joins::spell_out(link, *hit.table, *other.table);
    if (has_its_columns(*hit.table, join.key) && has_its_columns(*other.table, join.key))
      joins.push_back(std::move(join));
  }
  return joins;
}

std::vector<Join> Index::undeclared_joins(const sql::Table& table, std::size_t limit) const {
  std::vector<Join> joins;
  const Family* family = family_of(table.id);
  if (family == nullptr) return joins;
  for (const bool outgoing : {true, false}) {
    for (const Joins::Link& link : joins_.links(position_of(*family))) {
      if (link.points_there != outgoing || (link.basis != JoinBasis::noted && link.basis != JoinBasis::inferred))
        continue;
      if (joins.size() == limit) return joins;
      Join join = Joins::spell_out(link, table, *families_[link.other].usual());
      if (has_its_columns(table, join.key)) joins.push_back(std::move(join));
    }
  }
  return joins;
}

std::vector<sql::ForeignKey> Index::keys_to(const sql::TableName& table) const {
  std::vector<sql::ForeignKey> keys;
  const Family* family = family_of(table);
  if (family == nullptr) return keys;
  for (const Joins::Link& link : joins_.links(position_of(*family))) {
    if (link.basis != JoinBasis::declared || family_of(link.key->to) != family) continue;
    const sql::ForeignKey* key =
        link.key->to == table ? link.key : key_from_any(families_[link.other], *link.key, table);
    if (key != nullptr) keys.push_back(*key);
  }
  return keys;
}

std::vector<bool> Index::matching_columns(const sql::Table& table, const Question& question) const {
  Stemmer stemmer;
  std::vector<Word> words;
  const auto matches = [&](std::string_view text) {
    split_words(text, words);
    return std::ranges::any_of(words, [&](const Word& word) {
      const Term* term = word.is_lone_character ? nullptr : postings_.find(stemmer.term_of(word.text));
      return term != nullptr && std::ranges::any_of(question.clues, [&](const Clue& clue) {
               return std::ranges::count(clue.readings, term, &Reading::term) > 0;
             });
    });
  };
  std::vector<bool> matching;
  matching.reserve(table.columns.size());
  for (const sql::Column& column : table.columns) {
    matching.push_back(matches(column.name) || matches(column.comment) ||
                       std::ranges::any_of(column.labels(), matches));
  }
  return matching;
}

std::string Index::outline() const {
  constexpr std::size_t most_subjects = 20;
  constexpr std::size_t longest_comment = 36;
  if (families_.empty()) return "No table is in scope.";
  std::size_t chinese_names = 0;
  std::size_t chinese_comments = 0;
  std::vector<std::uint32_t> order;
  for (const Family& family : families_) {
    chinese_names += has_ideograph(family.name) ? 1 : 0;
    chinese_comments += has_ideograph(family.usual()->comment) ? 1 : 0;
    if (family.copy_mark.empty()) order.push_back(position_of(family));
  }
  // What most tables join to is what the schema is about.
  const auto end = order.begin() + static_cast<std::ptrdiff_t>(std::min(most_subjects, order.size()));
  std::ranges::partial_sort(order, end, {},
                            [&](std::uint32_t i) { return std::pair(-std::ssize(joins_.links(i)), i); });
  std::vector<std::string> subjects;
  for (const std::uint32_t i : std::span(order.begin(), end)) {
    const std::string_view comment = utf8_prefix(families_[i].usual()->comment, longest_comment);
    subjects.push_back(comment.empty() ? std::string(families_[i].name)
                                       : fmt::format("{} ({})", families_[i].name, comment));
  }
  const auto is_common = [&](std::size_t count) { return count * 4 > families_.size(); };
  const std::string_view language = is_common(chinese_names)      ? "Chinese"
                                    : is_common(chinese_comments) ? "Latin letters, with Chinese comments"
                                                                  : "English or other Latin letters";
  return fmt::format("The schema's names are in {}. Its main subjects: {}.", language, join(subjects, ", "));
}

}  // namespace sqlscout::schema_index
