// Finds the catalog's names in text that people wrote, and says what each means under one policy.
#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <unordered_map>
#include <unordered_set>

#include "schema_index/notes/note.hpp"
#include "sql/policy.hpp"

namespace sqlscout::schema_index {

// A word, or several with dots between them.
struct WrittenName {
  std::vector<std::string> parts;  // In lower case.
  std::size_t begin = 0;
  std::size_t end = 0;
  bool in_backticks = false;
  bool fills_backticks = false;

  [[nodiscard]] std::string_view in(std::string_view text) const { return text.substr(begin, end - begin); }
};

struct NameMeaning {
  enum class Kind : std::uint8_t {
    word,  // Nothing says that it is a name.
    found,
    missing,
    hidden,
  };

  Kind kind = Kind::word;
  std::vector<NoteSubject> subjects;
};

// What a name is read against.
struct Surroundings {
  std::string database;  // Preferred where several have a table of the name.
  std::vector<const sql::Table*> tables;
};

class CatalogNames {
 public:
  // The first two must outlive it. `databases` are all of the server's, in scope or not.
  CatalogNames(const sql::Catalog& catalog, const sql::Policy& policy, std::span<const std::string> databases);

  [[nodiscard]] std::vector<WrittenName> names_in(std::string_view text) const;
  // With `is_name`, the text's structure says that it is one, so it cannot be just a word.
  [[nodiscard]] NameMeaning meaning_of(const WrittenName& name, const Surroundings& around, bool is_name = false) const;
  // Whether it is a column, a label or a database anywhere in scope.
  [[nodiscard]] bool is_known(const std::string& word) const { return known_.contains(word) || is_database(word); }
  [[nodiscard]] bool is_database(const std::string& word) const { return databases_.contains(word); }
  [[nodiscard]] bool is_hidden_database(const std::string& word) const { return hidden_databases_.contains(word); }

 private:
  [[nodiscard]] bool shows(const sql::Table& table, const sql::Column& column) const;
  void add_unusual(const std::string& name);
  [[nodiscard]] std::size_t part_size(std::string_view text, bool in_backticks) const;
  [[nodiscard]] std::vector<const sql::Table*> tables_named(const std::string& name, std::string_view database,
                                                            const Surroundings& around) const;
  [[nodiscard]] NameMeaning as_tables(std::span<const sql::Table* const> tables) const;
  [[nodiscard]] NameMeaning as_column(std::span<const sql::Table* const> tables, const std::string& name) const;
  [[nodiscard]] NameMeaning as_absent(const std::string& table, std::string_view database) const;
  [[nodiscard]] NameMeaning of_bare(const std::string& name, const Surroundings& around, bool is_name) const;
  [[nodiscard]] NameMeaning of_qualified(std::span<const std::string> parts, const Surroundings& around,
                                         bool is_name) const;

  const sql::Catalog& catalog_;
  const sql::Policy& policy_;
  std::unordered_map<std::string, std::vector<const sql::Table*>> tables_;
  std::unordered_map<std::string, std::string> databases_;  // As the server spells them.
  std::unordered_set<std::string> hidden_databases_;
  std::unordered_set<std::string> known_;
  std::unordered_set<std::string> hidden_columns_;
  // Names that do not end where a word does, such as Chinese ones; and their sizes, by their first two bytes.
  std::unordered_set<std::string> unusual_;
  std::unordered_map<std::string, std::set<std::size_t, std::greater<>>> unusual_sizes_;
};

}  // namespace sqlscout::schema_index
