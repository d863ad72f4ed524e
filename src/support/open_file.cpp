#include "support/open_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "support/error.hpp"

namespace sqlscout {

OpenFile::OpenFile(std::string path, int flags, mode_t mode)
    : path_(std::move(path)), descriptor_(::open(path_.c_str(), flags | O_CLOEXEC, mode)) {
  if (descriptor_ < 0) fail_to("open");
}

OpenFile::~OpenFile() { ::close(descriptor_); }

std::size_t OpenFile::size() const {
  struct stat status{};
  if (::fstat(descriptor_, &status) != 0) fail_to("read");
  return static_cast<std::size_t>(status.st_size);
}

void OpenFile::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0) fail_to("write");
    bytes.remove_prefix(static_cast<std::size_t>(written));
  }
}

void OpenFile::sync() const {
  if (::fsync(descriptor_) != 0) fail_to("write");
}

void OpenFile::fail_to(std::string_view action) const {
  fail(ErrorKind::configuration, "Cannot {} {}: {}. Check its folder, and the space on its disk.", action, path_,
       std::generic_category().message(errno));
}

}  // namespace sqlscout
