#include "schema_index/notes/binding.hpp"

#include <algorithm>
#include <utility>

#include "schema_index/notes/condition.hpp"
#include "schema_index/notes/joins.hpp"
#include "schema_index/notes/subjects.hpp"
#include "sql/guard.hpp"
#include "sql/quote.hpp"
#include "support/text.hpp"

namespace sqlscout::schema_index {
namespace {

constexpr std::size_t longest_note = 1500;
constexpr std::size_t longest_overview = 2000;
constexpr std::size_t most_note_subjects = 200;  // Of each kind, so that the work stays linear.

void add_subjects(std::vector<NoteSubject>& to, std::span<const NoteSubject> more) {
  for (const NoteSubject& subject : more) {
    const auto same = [&](const NoteSubject& other) {
      return other.column == subject.column && other.table == subject.table;
    };
    if (to.size() < most_note_subjects && std::ranges::none_of(to, same)) to.push_back(subject);
  }
}

// The start of `text` that fits a note, ending with a line or a sentence where it can.
std::string_view first_piece(std::string_view text) {
  if (text.size() <= longest_note) return text;
  const std::string_view most = utf8_prefix(text, longest_note);
  for (const std::string_view stop : {". ", ".\n", "。", "\n", " "}) {
    const std::size_t at = most.rfind(stop);
    if (at != std::string_view::npos && at > most.size() / 2) return most.substr(0, at + stop.size());
  }
  return most;
}

class SectionBinder {
 public:
  SectionBinder(const NoteBinder& binder, const Section& section, BoundNotes& out)
      : binder_(binder), section_(section), out_(out), topic_(topic_of(section, binder.names, binder.catalog)) {}

  void bind() {
    out_.problems.insert(out_.problems.end(), topic_.problems.begin(), topic_.problems.end());
    if (topic_.is_withheld) return;
    start_note(section_.headings.empty() ? section_.passages.front().line : section_.headings.back().line);
    if (!section_.headings.empty()) add_mentions(read(section_.headings.back().text));
    for (const Passage& passage : section_.passages) {
      if (note_.place.empty()) note_.place = place_in(section_, passage.line);
      add(passage);
    }
    end_note();
  }

 private:
  using Kind = Passage::Kind;

  void start_note(std::size_t line = 0) {
    note_ = {.is_overview = section_.is_overview && topic_.subjects.empty(), .subjects = topic_.subjects};
    if (line != 0) note_.place = place_in(section_, line);
    note_.title = section_.headings.empty() ? file_title(section_.file) : section_.headings.back().text;
    for (const NoteProblem& problem : topic_.problems) mark_stale(problem.message);
  }

  void end_note() {
    if (!note_.text.empty() || !note_.sql.empty()) out_.notes.push_back(std::move(note_));
    start_note();
  }

  void mark_stale(const std::string& why) {
    constexpr std::size_t enough = 300;
    if (note_.stale.size() < enough && !note_.stale.contains(why)) note_.stale += note_.stale.empty() ? why : ' ' + why;
  }

  void report(NoteProblem problem) {
    mark_stale(problem.message);
    out_.problems.push_back(std::move(problem));
  }

  // Columns are looked for in the section's tables and in those that the text itself names.
  [[nodiscard]] std::vector<ReadName> read(std::string_view text) const {
    Surroundings around = topic_.around;
    std::vector<ReadName> names;
    for (WrittenName& name : binder_.names.names_in(text)) {
      NameMeaning meaning = binder_.names.meaning_of(name, topic_.around);
      if (around.tables.size() < most_note_subjects) add_tables(around, meaning.subjects, binder_.catalog);
      names.push_back({std::move(name), std::move(meaning)});
    }
    for (auto& [name, meaning] : names) {
      if (meaning.kind == NameMeaning::Kind::found) continue;
      const std::string& word = name.parts[0];
      // Values are put in backticks too, so only the style of a name tells that one has gone.
      const bool looks_like_name =
          name.fills_backticks && (name.parts.size() > 1 || (binder_.is_whole && word.contains('_') &&
                                                             name.in(text) == word && !binder_.names.is_known(word)));
      meaning = binder_.names.meaning_of(name, around, looks_like_name);
    }
    return names;
  }

  // An ordinary word that happens to be a column's name is no mention of it.
  void add_mentions(std::span<const ReadName> names, bool is_sql = false) {
    for (const auto& [name, meaning] : names) {
      const bool is_marked = is_sql || name.in_backticks || name.parts.size() > 1 || name.parts[0].contains('_') ||
                             !is_ascii(name.parts[0][0]);
      if (!meaning.subjects.empty() && (is_marked || meaning.subjects[0].column.empty())) {
        add_subjects(note_.mentions, meaning.subjects);
      }
    }
  }

  bool withholds(const Passage& passage, std::string_view text, std::span<const ReadName> names) {
    const auto hidden =
        std::ranges::find(names, NameMeaning::Kind::hidden, [](const ReadName& name) { return name.meaning.kind; });
    if (hidden == names.end()) return false;
    out_.problems.push_back(
        problem_with(place_in(section_, passage.line), hidden->written.in(text), hidden->meaning.kind));
    return true;
  }

  void add(const Passage& passage) {
    if (passage.kind == Kind::about) return;
    if (passage.kind == Kind::definition) return add_definition(passage);
    if (passage.kind == Kind::question || (passage.kind == Kind::query && note_.is_overview && !note_.text.empty()))
      end_note();
    const std::vector<ReadName> names = read(passage.text);
    const bool is_withheld = withholds(passage, passage.text, names);
    if (passage.kind == Kind::question) lacks_question_ = is_withheld;
    if (passage.kind == Kind::query && (std::exchange(lacks_question_, false) || is_withheld)) return end_note();
    if (is_withheld) return;
    if (passage.kind == Kind::query) return add_query(passage, names);
    if (passage.kind == Kind::question) {
      note_.title = passage.value;
      note_.place = place_in(section_, passage.line);
      return add_mentions(names);
    }
    add_text(passage, passage.text, names);
    if (passage.kind == Kind::filter) add_filter(passage);
    if (passage.kind == Kind::metric && passage.value.contains('=')) {
      note_.synonyms.emplace_back(trim(std::string_view(passage.value).substr(0, passage.value.find('='))));
    }
  }

  void add_text(const Passage& passage, std::string_view text, std::span<const ReadName> names) {
    const std::vector<sql::ForeignKey> joins =
        passage.kind == Kind::code ? std::vector<sql::ForeignKey>() : joins_in(text, names, binder_.catalog);
    std::size_t line = passage.line;
    for (std::size_t done = 0; done < text.size();) {
      const std::string_view piece = first_piece(text.substr(done));
      if (!note_.text.empty() && note_.text.size() + piece.size() > longest_note) {
        end_note();
        note_.place = place_in(section_, line);
      }
      note_.text.append(note_.text.empty() ? "" : "\n").append(trim(piece));
      std::size_t count = 0;
      for (; count < names.size() && names[count].written.begin < done + piece.size(); ++count) {
        const auto& [name, meaning] = names[count];
        if (meaning.kind != NameMeaning::Kind::missing || passage.kind == Kind::code) continue;
        const auto lines = static_cast<std::size_t>(std::ranges::count(piece.substr(0, name.begin - done), '\n'));
        report(problem_with(place_in(section_, line + lines), name.in(text), meaning.kind));
      }
      add_mentions(names.first(count));
      names = names.subspan(count);
      line += static_cast<std::size_t>(std::ranges::count(piece, '\n'));
      done += piece.size();
    }
    note_.synonyms.insert(note_.synonyms.end(), passage.synonyms.begin(), passage.synonyms.end());
    note_.joins.insert(note_.joins.end(), joins.begin(), joins.end());
    if (passage.kind == Kind::join && joins.empty() && note_.stale.empty()) {
      out_.problems.push_back({place_in(section_, passage.line), "Write a join as `table.column = table.column`."});
    }
  }

  // A row that defines a table or a column is a note of its own.
  void add_definition(const Passage& row) {
    const std::string text = row.value.empty() ? row.text : fmt::format("{}: {}", row.value, row.text);
    const std::vector<ReadName> names = read(text);
    if (withholds(row, text, names)) return;
    const std::vector<WrittenName> key = binder_.names.names_in(row.value);
    NameMeaning meaning;
    if (key.size() == 1) {
      const bool has_unknown_table = topic_.around.tables.empty() && binder_.names.is_known(key[0].parts.back());
      meaning = binder_.names.meaning_of(key[0], topic_.around, row.defines_name && !has_unknown_table);
    }
    if (meaning.kind == NameMeaning::Kind::word) return add_text(row, text, names);
    if (withholds(row, row.value, std::vector<ReadName>{{key[0], meaning}})) return;
    Note interrupted = std::move(note_);
    start_note(row.line);
    note_.title = row.value;
    note_.is_overview = false;
    if (!meaning.subjects.empty()) note_.subjects = meaning.subjects;
    if (meaning.kind == NameMeaning::Kind::missing) report(problem_with(note_.place, row.value, meaning.kind));
    add_text(row, row.text, read(row.text));
    end_note();
    note_ = std::move(interrupted);
  }

  // Whether the guard accepts the SQL. Its messages name nothing that is hidden.
  bool fits(const Passage& passage, const std::string& text, std::string_view what) {
    try {
      sql::approve(sql::Statement(text, binder_.policy.default_database()), binder_.catalog, binder_.policy, {});
      return true;
    } catch (const Error& error) {
      report({place_in(section_, passage.line), fmt::format("{} does not run: {}", what, error.what())});
      return false;
    }
  }

  void add_query(const Passage& passage, std::span<const ReadName> names) {
    add_mentions(names, true);
    fits(passage, passage.text, "The saved query");
    note_.sql = passage.text;
    note_.is_overview = false;
    end_note();
  }

  void add_filter(const Passage& passage) {
    if (topic_.around.tables.empty()) {
      out_.problems.push_back({place_in(section_, passage.line), "Put a usual filter under its table's heading."});
      return;
    }
    const std::string condition = condition_in(passage.value);
    const auto fits_table = [&](const sql::Table* table) {
      return fits(passage, fmt::format("SELECT 1 FROM {} WHERE ({})", sql::quote_name(table->id), condition),
                  "The usual filter");
    };
    if (!std::ranges::all_of(topic_.around.tables, fits_table)) return;
    note_.usual_filter =
        note_.usual_filter.empty() ? condition : fmt::format("({}) AND ({})", note_.usual_filter, condition);
  }

  const NoteBinder& binder_;
  const Section& section_;
  BoundNotes& out_;
  Topic topic_;
  Note note_;
  bool lacks_question_ = false;  // It was withheld, and its SQL would be served under the wrong title.
};

// What does not fit is still found by search. A file that is all overview comes first.
void bound_overview(BoundNotes& bound) {
  std::vector<Note*> overviews;
  for (Note& note : bound.notes) {
    if (note.is_overview) overviews.push_back(&note);
  }
  std::ranges::stable_partition(overviews, [](const Note* note) { return is_overview_file(note->place); });
  std::size_t bytes = 0;
  for (Note* note : overviews) {
    bytes += note->title.size() + note->text.size();
    if (bytes <= longest_overview) continue;
    note->is_overview = false;
    bound.problems.push_back(
        {note->place, fmt::format("Past the overview's {} bytes, so served only when it matches.", longest_overview),
         false});
  }
}

}  // namespace

void NoteBinder::bind(const Section& section, BoundNotes& out) const { SectionBinder(*this, section, out).bind(); }

std::vector<sql::TableName> NoteBinder::tables_named(const Section& section) const {
  const Topic topic = topic_of(section, names, catalog);
  std::set<sql::TableName> tables;
  const auto add = [&](std::string_view text) {
    for (const WrittenName& name : names.names_in(text)) {
      for (const NoteSubject& subject : names.meaning_of(name, topic.around).subjects) tables.insert(subject.table);
    }
  };
  add(file_title(section.file));
  for (const NoteSubject& subject : topic.subjects) tables.insert(subject.table);
  for (const Heading& heading : section.headings) add(heading.text);
  for (const Passage& passage : section.passages) add(fmt::format("{} {}", passage.value, passage.text));
  return {tables.begin(), tables.end()};
}

BoundNotes bind_notebook(const Notebook& notebook, const NoteBinder& binder) {
  BoundNotes bound{.problems = notebook.unread};
  for (const auto& file : notebook.files) {
    for (const Section& section : *file) binder.bind(section, bound);
  }
  bound_overview(bound);
  return bound;
}

}  // namespace sqlscout::schema_index
