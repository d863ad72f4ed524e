#include "tools/notes.hpp"

#include <algorithm>

#include "schema_index/notes/binding.hpp"
#include "support/text.hpp"
#include "tools/notes_cache.hpp"

namespace sqlscout::tools {
namespace {

using schema_index::Notebook;
using schema_index::Passage;
using schema_index::Section;

std::shared_ptr<const std::vector<Note>> no_notes() {
  static const auto none = std::make_shared<const std::vector<Note>>();
  return none;
}

bool may_name_any(const Section& section, std::span<const std::string> lower_names) {
  std::string text = section.file;
  for (const auto& heading : section.headings) text += heading.text;
  for (const Passage& passage : section.passages) text.append(passage.value).append(passage.text);
  text = to_lower(text);
  return std::ranges::any_of(lower_names, [&](const std::string& name) { return text.contains(name); });
}

bool has_usual_filter(const Section& section) {
  return std::ranges::count(section.passages, Passage::Kind::filter, &Passage::kind) > 0;
}

// Binds the sections that may concern `tables`, to the list of all tables and the columns of those that they name.
std::vector<Note> bind_some(Context& context, const Notebook& notebook, std::span<const sql::TableName> tables,
                            bool only_filters) {
  std::vector<std::string> lower_names;
  lower_names.reserve(tables.size());
  for (const sql::TableName& table : tables) lower_names.push_back(to_lower(table.name));
  std::vector<const Section*> sections;
  for (const auto& file : notebook.files) {
    for (const Section& section : *file) {
      if ((!only_filters || has_usual_filter(section)) && may_name_any(section, lower_names))
        sections.push_back(&section);
    }
  }
  if (sections.empty()) return {};

  const sql::Policy& policy = context.policy();
  const auto listing = context.schema().listing(db::Freshness::usual, context.deadline());
  sql::Catalog listed(policy.dialect().folds_table_names);
  for (const sql::Table& table : listing->tables) listed.add({listing, &table});
  const std::vector<std::string> databases = context.schema().all_databases(context.deadline());
  const schema_index::NoteBinder by_name{listed, policy, databases, false};
  std::set<sql::TableName> needed;
  std::erase_if(sections, [&](const Section* section) {
    const std::vector<sql::TableName> named = by_name.tables_named(*section);
    if (std::ranges::find_first_of(named, tables) == named.end()) return true;
    needed.insert(named.begin(), named.end());
    return false;
  });
  const sql::Catalog loaded =
      context.schema().tables(std::vector(needed.begin(), needed.end()), db::Freshness::usual, context.deadline());
  sql::Catalog catalog = listed;
  for (const auto& table : loaded.tables()) catalog.add(table);

  const schema_index::NoteBinder binder{catalog, policy, databases, false};
  schema_index::BoundNotes bound;
  for (const Section* section : sections) binder.bind(*section, bound);
  return std::move(bound.notes);
}

std::vector<sql::UsualFilter> filters_on(Context& context, const std::shared_ptr<const Notebook>& notebook,
                                         const sql::TableName& table) {
  const auto listing = context.schema().listing(db::Freshness::usual, context.deadline());
  const auto& policy = context.shared_policy();
  auto& cache = context.notes().filters;
  std::unique_lock lock(cache.mutex);
  if (const auto& known = cache.value_for(notebook, listing, policy); known.contains(table)) return known.at(table);
  lock.unlock();
  std::vector<sql::UsualFilter> filters;
  for (const Note& note : bind_some(context, *notebook, {&table, 1}, true)) {
    if (!note.usual_filter.empty() && std::ranges::count(note.subjects, table, &schema_index::NoteSubject::table) > 0) {
      filters.push_back({table, note.usual_filter});
    }
  }
  lock.lock();
  return cache.value_for(notebook, listing, policy)[table] = std::move(filters);
}

}  // namespace

std::shared_ptr<const std::vector<Note>> notes_of(Context& context, const std::shared_ptr<const sql::Catalog>& whole) {
  const auto notebook = context.notes().folder.current();
  if (notebook->files.empty()) return no_notes();
  const auto& policy = context.shared_policy();
  auto& cache = context.notes().bound;
  const std::scoped_lock lock(cache.mutex);
  auto& notes = cache.value_for(notebook, whole, policy);
  if (!notes) {
    const std::vector<std::string> databases = context.schema().all_databases(context.deadline());
    notes = std::make_shared<const std::vector<Note>>(bind_notebook(*notebook, {*whole, *policy, databases}).notes);
  }
  return notes;
}

std::shared_ptr<const std::vector<Note>> notes_for(Context& context, std::span<const sql::TableName> tables,
                                                   const std::shared_ptr<const sql::Catalog>& whole) {
  if (whole) return notes_of(context, whole);
  const auto notebook = context.notes().folder.current();
  if (notebook->files.empty()) return no_notes();
  // A note may name a hidden column of any table.
  if (context.policy().has_column_rules()) return notes_of(context, context.schema().whole(context.deadline()));
  return std::make_shared<const std::vector<Note>>(bind_some(context, *notebook, tables, false));
}

std::vector<sql::UsualFilter> usual_filters_of(Context& context, std::span<const sql::TableName> tables) {
  if (context.source().settings().notes_folder.empty()) return {};
  const auto notebook = context.notes().folder.current();
  std::vector<sql::UsualFilter> filters;
  for (const sql::TableName& table : tables) {
    if (!notebook->filter_subjects.contains(to_lower(table.name)) || !context.policy().shows(table)) continue;
    std::ranges::move(filters_on(context, notebook, table), std::back_inserter(filters));
  }
  return filters;
}

std::size_t count_unread_notes(Context& context) { return context.notes().folder.current()->unread.size(); }

}  // namespace sqlscout::tools
