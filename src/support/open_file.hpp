// A file descriptor whose failures name the file and the reason.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <string>
#include <string_view>

namespace sqlscout {

class OpenFile {
 public:
  // `flags` and `mode` are those of open(2).
  OpenFile(std::string path, int flags, mode_t mode = 0644);
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile();

  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] std::size_t size() const;
  void write(std::string_view bytes) const;
  // Waits until the disk has what was written. Some file systems only now say that they are full.
  void sync() const;
  // Reports errno.
  [[noreturn]] void fail_to(std::string_view action) const;

 private:
  std::string path_;
  int descriptor_;
};

}  // namespace sqlscout
