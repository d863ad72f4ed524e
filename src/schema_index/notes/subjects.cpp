#include "schema_index/notes/subjects.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/text.hpp"

namespace sqlscout::schema_index {
namespace {

// "Orders", "2.1 Table orders", "订单表 orders" and "orders: one row a sale" are about the table. "How orders are
// refunded" only mentions it.
bool leads_heading(std::string_view heading, std::span<const WrittenName> words, const WrittenName& name) {
  if (name.in_backticks || name.parts.size() > 1 || name.parts[0].contains('_')) return true;
  const auto is_filler = [](const WrittenName& word) {
    const std::string& part = word.parts[0];
    return is_ascii_digit(part[0]) || part == "table" || part == "view" || part == "column" || part == "the";
  };
  if (!std::all_of(words.data(), &name, is_filler))
    return heading[name.begin - 1] == '(' && heading.substr(name.end) == ")";
  const std::string_view rest = trim(heading.substr(name.end));
  return std::all_of(&name + 1, words.data() + words.size(), is_filler) || !is_ascii_letter(rest[0]);
}

class TopicReader {
 public:
  TopicReader(const Section& section, const CatalogNames& names, const sql::Catalog& catalog)
      : section_(section), names_(names), catalog_(catalog) {}

  Topic read() && {
    for (const std::string& folder : split(section_.file.substr(0, section_.file.rfind('/') + 1), '/')) {
      narrow({folder}, Role::folder);
    }
    narrow({std::string(file_title(section_.file))}, Role::file);
    for (const Heading& heading : section_.headings) narrow(heading, Role::heading);
    for (const Passage& passage : section_.passages) {
      if (passage.kind == Passage::Kind::about) narrow({passage.value, passage.line}, Role::about);
    }
    return std::move(topic_);
  }

 private:
  enum class Role : std::uint8_t { folder, file, heading, about };

  [[nodiscard]] NameMeaning meaning_in(const WrittenName& name, std::size_t words, Role role) const {
    const std::string& first = name.parts[0];
    // Below a column's heading come its values.
    const bool may_be_value =
        name.parts.size() == 1 &&
        (names_.is_known(first) || (!topic_.subjects.empty() && !topic_.subjects[0].column.empty()));
    const bool is_marked = name.fills_backticks || (name.parts.size() > 1 && words == 1);
    const bool is_name = (role == Role::about && (name.in_backticks || first.contains('_') || words == 1)) ||
                         (is_marked && !may_be_value && (words == 1 || name.parts.size() > 1 || first.contains('_'))) ||
                         (words == 1 && names_.is_hidden_database(first) && !sql::is_system_database(first));
    return names_.meaning_of(name, topic_.around, is_name);
  }

  void narrow(const Heading& heading, Role role) {
    using enum NameMeaning::Kind;
    const std::vector<WrittenName> words = names_.names_in(heading.text);
    std::vector<NoteSubject> subjects;
    bool has_lost_subject = false;
    for (const WrittenName& name : words) {
      if (names_.is_database(name.parts[0])) topic_.around.database = name.parts[0];
      const NameMeaning meaning = meaning_in(name, words.size(), role);
      const bool is_in_text = role == Role::heading || role == Role::about;
      if (meaning.kind == word || (!is_in_text && meaning.kind != found && meaning.kind != hidden)) continue;
      if (meaning.kind != found) {
        topic_.problems.push_back(problem_with(place_in(section_, heading.line), name.in(heading.text), meaning.kind));
        topic_.is_withheld |= meaning.kind != missing;
        has_lost_subject |= name.parts.size() > 1 || role == Role::about;
      }
      if (role == Role::about || (role != Role::folder && leads_heading(heading.text, words, name))) {
        subjects.insert(subjects.end(), meaning.subjects.begin(), meaning.subjects.end());
      }
    }
    if (subjects.empty() && !has_lost_subject) return;
    topic_.subjects = std::move(subjects);
    topic_.around.tables.clear();
    add_tables(topic_.around, topic_.subjects, catalog_);
  }

  const Section& section_;
  const CatalogNames& names_;
  const sql::Catalog& catalog_;
  Topic topic_;
};

}  // namespace

Topic topic_of(const Section& section, const CatalogNames& names, const sql::Catalog& catalog) {
  return TopicReader(section, names, catalog).read();
}

std::string place_in(const Section& section, std::size_t line) { return fmt::format("{}:{}", section.file, line); }

NoteProblem problem_with(std::string place, std::string_view name, NameMeaning::Kind kind) {
  std::string plain(name);
  std::erase(plain, '`');
  if (kind == NameMeaning::Kind::missing) return {std::move(place), fmt::format("{} is not in the schema.", plain)};
  return {std::move(place), fmt::format("Not served, since {} is out of scope.", plain), false};
}

void add_tables(Surroundings& around, std::span<const NoteSubject> subjects, const sql::Catalog& catalog) {
  for (const NoteSubject& subject : subjects) {
    const sql::Table* table = catalog.find(subject.table);
    if (std::ranges::count(around.tables, table) == 0) around.tables.push_back(table);
  }
}

}  // namespace sqlscout::schema_index
