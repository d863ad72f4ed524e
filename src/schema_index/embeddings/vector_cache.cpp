#include "schema_index/embeddings/vector_cache.hpp"

#include <sqlite3.h>

#include <cstring>

#include "schema_index/embeddings/cache_folder.hpp"
#include "schema_index/embeddings/sha256.hpp"
#include "support/error.hpp"
#include "support/log.hpp"

namespace sqlscout::schema_index {
namespace {

// The number goes up when the layout changes, or the way in which a local model's vectors are made.
constexpr std::string_view vector_file_name = "vectors-v1.sqlite";

struct SqliteFailure : std::runtime_error {
  explicit SqliteFailure(sqlite3* database)
      : std::runtime_error(sqlite3_errmsg(database)), code(sqlite3_errcode(database)) {}

  // SQLITE_ERROR is what a missing column or an unknown file format gives.
  [[nodiscard]] bool means_damage() const {
    return code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR;
  }

  int code;
};

void run_sqlite(sqlite3* database, const char* sql) {
  if (sqlite3_exec(database, sql, nullptr, nullptr, nullptr) != SQLITE_OK) throw SqliteFailure(database);
}

class SqliteStatement {
 public:
  SqliteStatement(sqlite3* database, const char* sql) : database_(database) {
    if (sqlite3_prepare_v2(database, sql, -1, &statement_, nullptr) != SQLITE_OK) throw SqliteFailure(database);
  }
  SqliteStatement(const SqliteStatement&) = delete;
  SqliteStatement& operator=(const SqliteStatement&) = delete;
  ~SqliteStatement() { sqlite3_finalize(statement_); }

  // Whether there is a row. The blobs must last until it has been read.
  bool run(std::initializer_list<std::string_view> blobs = {}) {
    sqlite3_reset(statement_);
    for (int place = 0; const std::string_view blob : blobs) {
      sqlite3_bind_blob64(statement_, ++place, blob.data(), blob.size(), SQLITE_STATIC);
    }
    const int outcome = sqlite3_step(statement_);
    if (outcome != SQLITE_ROW && outcome != SQLITE_DONE) throw SqliteFailure(database_);
    return outcome == SQLITE_ROW;
  }

  std::string_view blob(int column) {
    const auto* const bytes = static_cast<const char*>(sqlite3_column_blob(statement_, column));
    return {bytes, static_cast<std::size_t>(sqlite3_column_bytes(statement_, column))};
  }
  std::size_t number(int column) { return static_cast<std::size_t>(sqlite3_column_int64(statement_, column)); }

 private:
  sqlite3* database_;
  sqlite3_stmt* statement_ = nullptr;
};

// SQLite does not notice a changed byte inside a value.
std::string vector_checksum(const std::string& key, std::string_view bytes) {
  return sha256(std::string(key).append(bytes)).substr(0, 8);
}

}  // namespace

VectorCache::VectorCache(const SearchSettings& settings, std::string_view model, std::size_t capacity)
    : settings_(settings), model_(sha256(model)), capacity_(capacity), database_(nullptr, sqlite3_close) {}

std::vector<std::vector<float>> VectorCache::find(std::span<const std::string> texts) {
  std::vector<std::vector<float>> found(texts.size());
  in_transaction([&] {
    SqliteStatement read(database_.get(), "SELECT vector, checksum FROM vectors WHERE key = ?");
    SqliteStatement touch(database_.get(),
                          "UPDATE vectors SET used = unixepoch() WHERE key = ? AND used < unixepoch() - 86400");
    for (std::size_t i = 0; i < texts.size(); ++i) {
      const std::string key = sha256(model_ + texts[i]);
      if (!read.run({key}) || read.blob(1) != vector_checksum(key, read.blob(0))) continue;
      const std::string_view bytes = read.blob(0);
      found[i].resize(bytes.size() / sizeof(float));
      std::memcpy(found[i].data(), bytes.data(), found[i].size() * sizeof(float));
      touch.run({key});
    }
  });
  return found;
}

void VectorCache::store(std::span<const std::string> texts, const Vectors& vectors) {
  in_transaction([&] {
    SqliteStatement write(database_.get(), "REPLACE INTO vectors VALUES (?, unixepoch(), ?, ?)");
    for (std::size_t i = 0; i < texts.size(); ++i) {
      const std::string key = sha256(model_ + texts[i]);
      const std::string_view bytes(reinterpret_cast<const char*>(vectors[i].data()), vectors[i].size_bytes());
      write.run({key, vector_checksum(key, bytes), bytes});
    }
    make_room();
  });
}

void VectorCache::make_room() {
  SqliteStatement bytes_used(database_.get(),
                             "SELECT (page_count - freelist_count) * page_size "
                             "FROM pragma_page_count, pragma_freelist_count, pragma_page_size");
  while (bytes_used.run() && bytes_used.number(0) > capacity_) {
    run_sqlite(database_.get(),
               "DELETE FROM vectors WHERE rowid IN (SELECT rowid FROM vectors ORDER BY used, rowid LIMIT 64)");
    if (sqlite3_changes(database_.get()) == 0) break;
  }
}

void VectorCache::open() {
  constexpr int patience_milliseconds = 3000;
  path_ = cache_folder(settings_) / vector_file_name;
  make_cache_folder(path_.parent_path());
  sqlite3* opened = nullptr;
  const int outcome = sqlite3_open(path_.c_str(), &opened);
  database_.reset(opened);
  if (outcome != SQLITE_OK) throw SqliteFailure(opened);
  // Vectors give away something of the names that they were made from.
  std::filesystem::permissions(path_, std::filesystem::perms::owner_read | std::filesystem::perms::owner_write);
  sqlite3_busy_timeout(opened, patience_milliseconds);
  // Nothing waits for the disk: what a power cut spoils is noticed and made again.
  run_sqlite(opened,
             "PRAGMA page_size = 16384; PRAGMA synchronous = OFF;"
             "CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, used INTEGER, checksum BLOB, vector BLOB);"
             "CREATE INDEX IF NOT EXISTS by_use ON vectors (used)");
}

void VectorCache::in_transaction(const std::function<void()>& work) {
  for (bool rebuilt = false; !given_up_; rebuilt = true) {
    try {
      if (!database_) open();
      run_sqlite(database_.get(), "BEGIN IMMEDIATE");
      work();
      run_sqlite(database_.get(), "COMMIT");
      return;
    } catch (const std::runtime_error& error) {
      database_.reset();
      const auto* const failure = dynamic_cast<const SqliteFailure*>(&error);
      if (failure != nullptr && failure->means_damage() && !rebuilt) {
        log::warning(fmt::format("{} is damaged, and will be rebuilt.", path_.string()));
        std::error_code ignored;  // The second try reports it.
        std::filesystem::remove(path_, ignored);
      } else {
        log::warning(fmt::format("Going on without the cache of vectors {}: {}", path_.string(), error.what()));
        given_up_ = true;
      }
    }
  }
}

}  // namespace sqlscout::schema_index
