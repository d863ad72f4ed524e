#include "schema_index/notes/folder.hpp"

#include <algorithm>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/log.hpp"
#include "support/terminal.hpp"
#include "support/text.hpp"

namespace sqlscout::schema_index {
namespace {

constexpr std::size_t most_folder_entries = 50'000;
constexpr std::uintmax_t most_file_megabytes = 8;
constexpr std::uintmax_t most_folder_megabytes = 64;

bool is_markdown_file(const std::filesystem::path& path) {
  const std::string extension = to_lower(path.extension().string());
  return extension == ".md" || extension == ".markdown";
}

void add_filter_subjects(std::string& out, const Section& section) {
  if (std::ranges::count(section.passages, Passage::Kind::filter, &Passage::kind) == 0) return;
  out += to_lower(section.file);
  for (const Heading& heading : section.headings) out += to_lower(heading.text);
  for (const Passage& passage : section.passages) {
    if (passage.kind == Passage::Kind::about) out += to_lower(passage.value);
  }
}

}  // namespace

std::shared_ptr<const Notebook> NotesFolder::current() {
  constexpr std::size_t few_entries = 20;  // Looking at more on every call would take longer than a small query.
  const std::scoped_lock lock(mutex_);
  const auto now = std::chrono::steady_clock::now();
  if (surveyed_.entries > few_entries && now - surveyed_at_ < std::chrono::seconds(1)) return notebook_;
  surveyed_at_ = now;
  if (Survey found = survey(); !notebook_ || found != surveyed_) read(std::move(found));
  return notebook_;
}

NotesFolder::Survey NotesFolder::survey() const {
  namespace fs = std::filesystem;
  Survey found;
  if (path_.empty()) return found;
  const fs::path root = fs::path(path_) / "";
  std::error_code error;
  for (fs::recursive_directory_iterator entry(root, error); !error && entry != fs::end(entry); entry.increment(error)) {
    if (++found.entries > most_folder_entries) {
      return {{},
              fmt::format("It has over {} files. Give the notes their own folder.", most_folder_entries),
              found.entries};
    }
    std::error_code ignored;  // Reading the file will name the cause.
    if (entry->path().filename().native().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (is_markdown_file(entry->path()) && entry->is_regular_file(ignored)) {
      found.files[entry->path().native().substr(root.native().size())] = {entry->last_write_time(ignored),
                                                                          entry->file_size(ignored)};
    }
  }
  if (error) found.failure = fmt::format("Cannot read the folder: {}. Check SQLSCOUT_NOTES.", error.message());
  return found;
}

void NotesFolder::read(Survey now) {
  auto notebook = std::make_shared<Notebook>();
  if (!now.failure.empty()) notebook->unread.push_back({".", now.failure});
  decltype(parsed_) parsed;
  std::uintmax_t bytes = 0;
  for (const auto& [file, version] : now.files) {
    try {
      if (version.bytes > most_file_megabytes << 20) {
        fail(ErrorKind::configuration, "It is over {} MB. Split it.", most_file_megabytes);
      }
      bytes += version.bytes;
      if (bytes > most_folder_megabytes << 20) {
        fail(ErrorKind::configuration, "The notes are over {} MB. Remove some.", most_folder_megabytes);
      }
      if (const auto old = parsed_.find(file); old != parsed_.end() && surveyed_.files.at(file) == version) {
        parsed.insert(*old);
      } else {
        const std::string text = read_text_file(std::filesystem::path(path_) / file);
        parsed.emplace(file, std::make_shared<const std::vector<Section>>(read_sections(file, text)));
      }
      notebook->files.push_back(parsed.at(file));
      for (const Section& section : *parsed.at(file)) add_filter_subjects(notebook->filter_subjects, section);
    } catch (const Error& error) {
      notebook->unread.push_back({file, error.what()});
    }
  }
  for (const NoteProblem& problem : notebook->unread) {
    log::warning(terminal_line(fmt::format("Notes left out, {}/{}: {}", path_, problem.place, problem.message)));
  }
  parsed_ = std::move(parsed);
  surveyed_ = std::move(now);
  notebook_ = std::move(notebook);
}

}  // namespace sqlscout::schema_index
