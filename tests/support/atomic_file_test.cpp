#include "support/atomic_file.hpp"

#include "harness/catch.hpp"
#include "harness/scratch_folder.hpp"
#include "support/files.hpp"

namespace sqlscout::test {
namespace {

TEST_CASE("An atomic file changes only on commit, through links, and stays as private as it was") {
  namespace fs = std::filesystem;
  const ScratchFolder folder;
  const std::string path = folder.path() + "/rows";
  folder.write("rows", "old");
  fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink(path, folder.path() + "/link");

  AtomicFile(path).write("abandoned");
  const AtomicFile file(folder.path() + "/link");
  file.write("new");
  CHECK(read_text_file(path) == "old");
  file.commit();
  CHECK(read_text_file(path) == "new");
  CHECK(fs::status(path).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
  CHECK(std::distance(fs::directory_iterator(folder.path()), {}) == 2);
  CHECK_THROWS_WITH(AtomicFile(folder.path()), has("not a regular file"));
}

}  // namespace
}  // namespace sqlscout::test
