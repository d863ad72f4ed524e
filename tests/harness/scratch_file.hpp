// A file that lasts as long as a test needs it.
#pragma once

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <string>

#include "support/files.hpp"

namespace sqlscout::test {

class ScratchFile {
 public:
  explicit ScratchFile(const std::string& text = {})
      : path_(std::filesystem::temp_directory_path() / "sqlscout-XXXXXX") {
    ::close(::mkstemp(path_.data()));
    std::ofstream(path_, std::ios::binary) << text;
  }
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile() { ::unlink(path_.c_str()); }

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] std::string text() const { return read_text_file(path_); }

 private:
  std::string path_;
};

}  // namespace sqlscout::test
