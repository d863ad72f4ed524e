#include "tools/notes_reply.hpp"

#include <algorithm>

#include "support/json_text.hpp"
#include "support/text.hpp"
#include "tools/lines.hpp"

namespace sqlscout::tools {
namespace {

// In a reply, that word means that the reply was cut. A longer name or a quoted value must stay as it is.
std::string without_cut_word(std::string_view text) {
  constexpr std::string_view word = "truncated";
  const auto is_name_byte = [](char c) { return is_ascii_letter(c) || is_ascii_digit(c) || c == '_' || c == '\''; };
  std::string out;
  while (true) {
    const auto found = std::ranges::search(text, word, {}, ascii_lower);
    out.append(text.begin(), found.begin());
    if (found.empty()) return out;
    const bool is_part =
        (!out.empty() && is_name_byte(out.back())) || (found.end() != text.end() && is_name_byte(*found.end()));
    out += is_part ? std::string_view(found.begin(), found.end()) : "cut short";
    text = {found.end(), text.end()};
  }
}

// The bar keeps a line of a note from passing for one of ours.
void append_note_lines(std::string& out, std::string_view text) {
  for (const std::string& line : split(text, '\n')) {
    append_one_line(out.append("-- | "), line);
    out += '\n';
  }
}

bool concerns_table(const Note& note, const sql::TableName& table) {
  return std::ranges::count(note.subjects, table, &schema_index::NoteSubject::table) > 0 ||
         std::ranges::any_of(note.joins, [&](const auto& key) { return key.from == table || key.to == table; });
}

}  // namespace

std::string render_note(const Note& note, Format format) {
  std::string out;
  std::string title = without_cut_word(note.title);
  if (note.subjects.size() == 1 && !note.subjects.front().column.empty() &&
      !title.contains(note.subjects.front().table.name)) {
    title += " of " + note.subjects.front().table.name;
  }
  if (format == Format::json) {
    append_json_string(out.append(R"({"title":)"), title);
    append_json_string(out.append(R"(,"place":)"), without_cut_word(note.place));
    append_json_string(out.append(R"(,"text":)"), without_cut_word(note.text));
    if (!note.sql.empty()) append_json_string(out.append(R"(,"sql":)"), note.sql);
    if (!note.stale.empty()) append_json_string(out.append(R"(,"stale":)"), without_cut_word(note.stale));
    return out + '}';
  }
  const std::string_view kind = note.is_overview ? "overview" : note.sql.empty() ? "note" : "saved question";
  append_one_line(out, fmt::format("-- {} ({}): {}", kind, without_cut_word(note.place), title));
  if (!note.stale.empty()) append_one_line(out.append("\n-- stale, so check it: "), without_cut_word(note.stale));
  out += '\n';
  append_note_lines(out, without_cut_word(note.text));
  append_note_lines(out, note.sql);
  return out;
}

std::string render_notes(std::span<const Note* const> notes, Format format, std::size_t bytes) {
  if (notes.empty()) return {};
  std::vector<std::string> shown;
  for (const Note* note : notes) {
    std::string rendered = render_note(*note, format);
    if (rendered.size() > bytes) continue;
    bytes -= rendered.size();
    shown.push_back(std::move(rendered));
  }
  const std::size_t left = notes.size() - shown.size();
  if (format == Format::json) {
    return fmt::format(R"(,"notes":[{}]{})", join(shown, ","),
                       left == 0 ? "" : fmt::format(R"(,"more_notes":{})", left));
  }
  if (left > 0) shown.push_back(fmt::format("-- {} more notes: search_schema_docs finds them by their words\n", left));
  return join(shown, "");
}

void mention_unread_notes(Context& context, Reply& reply) {
  if (count_unread_notes(context) == 0) return;
  reply.notice("Some of the team's notes could not be read. `sqlscout notes check` says why.");
}

void add_table_notes(Context& context, Reply& reply, std::span<Description> descriptions,
                     const std::shared_ptr<const sql::Catalog>& whole) {
  if (context.source().settings().notes_folder.empty()) return;
  mention_unread_notes(context, reply);
  std::vector<sql::TableName> tables;
  std::size_t taken = reply.limit() / 4;  // For the footer, and for JSON's escapes.
  for (const Description& table : descriptions) {
    tables.push_back(table.id);
    taken += table.ddl.size();
  }
  const auto notes = notes_for(context, tables, whole);
  const std::size_t room = std::max(reply.limit() - std::min(taken, reply.limit()), reply.limit() / 4);
  for (Description& table : descriptions) {
    std::vector<const Note*> own;
    for (const Note& note : *notes) {
      if (concerns_table(note, table.id)) own.push_back(&note);
    }
    std::ranges::stable_partition(own, [](const Note* note) { return !note->usual_filter.empty(); });
    table.more += render_notes(own, reply.format(), room / descriptions.size());
  }
}

}  // namespace sqlscout::tools
