// What notes.cpp keeps between the calls to one source.
#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "schema_index/notes/folder.hpp"
#include "schema_index/notes/note.hpp"
#include "sql/guard.hpp"

namespace sqlscout::tools {

// A value that holds while the three objects that it was made from are the current ones.
template <class Value>
struct FromNotes {
  // Call it with `mutex` held.
  Value& value_for(const std::shared_ptr<const void>& notebook, const std::shared_ptr<const void>& schema,
                   const std::shared_ptr<const void>& policy) {
    if (notebook_.lock() != notebook || schema_.lock() != schema || policy_.lock() != policy) {
      value_ = {};
      notebook_ = notebook;
      schema_ = schema;
      policy_ = policy;
    }
    return value_;
  }

  std::mutex mutex;

 private:
  std::weak_ptr<const void> notebook_;
  std::weak_ptr<const void> schema_;
  std::weak_ptr<const void> policy_;
  Value value_;
};

struct NotesCache {
  explicit NotesCache(std::string path) : folder(std::move(path)) {}

  schema_index::NotesFolder folder;
  FromNotes<std::shared_ptr<const std::vector<schema_index::Note>>> bound;
  FromNotes<std::map<sql::TableName, std::vector<sql::UsualFilter>>> filters;
};

}  // namespace sqlscout::tools
