// Writes a file aside and then puts it in place, so that a reader finds the old one or all of the new one, whether the
// disk fills or the program dies. A replaced file keeps its permissions, and a symbolic link is followed.
#pragma once

#include <string>
#include <string_view>

#include "support/open_file.hpp"

namespace sqlscout {

class AtomicFile {
 public:
  // Ends the name of the file aside, which only a killed program leaves behind.
  static constexpr std::string_view unfinished_ending = ".unfinished";

  // Fails at once if the file cannot be written there.
  explicit AtomicFile(const std::string& path, mode_t mode = 0666);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  // Without commit(), nothing has changed.
  ~AtomicFile();

  void write(std::string_view bytes) const { file_.write(bytes); }
  void commit() const;

 private:
  std::string path_;
  std::string aside_;
  OpenFile file_;
};

}  // namespace sqlscout
