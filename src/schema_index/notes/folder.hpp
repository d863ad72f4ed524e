// The notes folder on disk, read again when it changes. Any thread may call it.
#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>

#include "schema_index/notes/sections.hpp"

namespace sqlscout::schema_index {

struct NoteProblem {
  std::string place;
  std::string message;
  bool is_fault = true;  // False for what the policy withholds on purpose.
};

// The folder's content at one moment.
struct Notebook {
  std::vector<std::shared_ptr<const std::vector<Section>>> files;
  std::vector<NoteProblem> unread;
  // In lower case, all the text that could name the table of a usual filter. Most queries look no further.
  std::string filter_subjects;
};

class NotesFolder {
 public:
  explicit NotesFolder(std::string path) : path_(std::move(path)) {}

  // The same object until a file changes. What cannot be read is logged and listed in it.
  std::shared_ptr<const Notebook> current();

 private:
  struct Version {
    std::filesystem::file_time_type changed;
    std::uintmax_t bytes = 0;
    bool operator==(const Version&) const = default;
  };
  struct Survey {
    std::map<std::string, Version> files;
    std::string failure;
    std::size_t entries = 0;
    bool operator==(const Survey&) const = default;
  };

  [[nodiscard]] Survey survey() const;
  void read(Survey now);

  std::string path_;
  std::mutex mutex_;
  Survey surveyed_;
  std::chrono::steady_clock::time_point surveyed_at_;
  std::map<std::string, std::shared_ptr<const std::vector<Section>>> parsed_;
  std::shared_ptr<const Notebook> notebook_;
};

}  // namespace sqlscout::schema_index
