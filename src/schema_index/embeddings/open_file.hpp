// A file descriptor whose failures name the file and the reason.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace sqlscout::schema_index {

class OpenFile {
 public:
  // `flags` are those of open(2).
  OpenFile(std::string path, int flags);
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile();

  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] std::size_t size() const;
  void write(std::string_view bytes) const;
  // Reports errno.
  [[noreturn]] void fail_to(std::string_view action) const;

 private:
  std::string path_;
  int descriptor_;
};

}  // namespace sqlscout::schema_index
