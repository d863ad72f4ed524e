#include "support/atomic_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <random>

#include "support/error.hpp"

namespace sqlscout {
namespace {

// A rename would replace a device or a write-protected file without a word.
std::string replaceable_path(const std::string& path) {
  namespace fs = std::filesystem;
  std::error_code error;
  if (!fs::exists(path, error)) return path;
  if (!fs::is_regular_file(path, error)) {
    fail(ErrorKind::configuration, "Cannot write {}: it is not a regular file. Name a file.", path);
  }
  if (::access(path.c_str(), W_OK) != 0) {
    fail(ErrorKind::configuration, "Cannot write {}: it is write-protected. Name another file.", path);
  }
  return fs::canonical(path);
}

}  // namespace

AtomicFile::AtomicFile(const std::string& path, mode_t mode)
    : path_(replaceable_path(path)),
      aside_(fmt::format("{}.{:08x}{}", path_, std::random_device()(), unfinished_ending)),
      file_(aside_, O_WRONLY | O_CREAT | O_EXCL, mode) {
  struct stat old{};
  if (::stat(path_.c_str(), &old) == 0) ::fchmod(file_.descriptor(), old.st_mode & mode);
}

AtomicFile::~AtomicFile() { ::unlink(aside_.c_str()); }

void AtomicFile::commit() const {
  file_.sync();
  if (std::rename(aside_.c_str(), path_.c_str()) != 0) file_.fail_to("rename");
}

}  // namespace sqlscout
