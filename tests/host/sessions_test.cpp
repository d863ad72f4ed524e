#include "host/sessions.hpp"

#include "harness/catch.hpp"
#include "harness/scratch_folder.hpp"
#include "support/files.hpp"

namespace sqlscout::test {
namespace {

TEST_CASE("session: it is private, comes back whole, and has one holder") {
  namespace fs = std::filesystem;
  const ScratchFolder home;
  const std::string folder = home.path() + "/conversations";
  {
    const host::Session session(folder, "月报", "shop");
    CHECK(session.load().exchanges.empty());
    session.save({"Earlier", {{"多少？", "Seven.\n", {"SELECT 7"}, {"shop.lot"}}}});
    CHECK_THROWS_WITH(host::Session(folder, "月报", "shop"), has("Another sqlscout"));
    host::Session(folder, "other", "depot").save({});
  }
  CHECK(fs::status(folder).permissions() == fs::perms::owner_all);
  CHECK(fs::status(folder + "/月报.json").permissions() == (fs::perms::owner_read | fs::perms::owner_write));
  const host::Conversation back = host::Session(folder, host::Session::latest(folder, "shop"), "shop").load();
  CHECK(back.summary == "Earlier");
  CHECK(back.exchanges.at(0).question == "多少？");
  CHECK(back.exchanges.at(0).answer == "Seven.\n");
  CHECK(back.exchanges.at(0).sql.at(0) == "SELECT 7");
  CHECK(back.exchanges.at(0).tables.at(0) == "shop.lot");
  CHECK_THROWS_WITH(host::Session::latest(folder, "elsewhere"), has("No conversation"));
  CHECK_THROWS_WITH(host::Session(folder, "../outside", "shop"), has("Name the session"));
}

TEST_CASE("session: a damaged or newer file is refused") {
  const ScratchFolder folder;
  folder.write("a.json", GENERATE("", R"({"version":1,"excha)", R"({"version":2,"exchanges":[]})"));
  CHECK_THROWS_WITH(host::Session(folder.path(), "a", "shop").load(), has("a.json is damaged"));
}

TEST_CASE("session: only old unnamed ones and the remains of a kill are tidied away") {
  namespace fs = std::filesystem;
  const ScratchFolder folder;
  folder.write("named.json", "{}");
  folder.write("named.json.0123abcd.unfinished", "{");
  const host::Session open(folder.path(), "", "shop");
  open.save({});
  for (std::size_t i = 0; i < host::Session::unnamed_kept + 5; ++i) {
    folder.write("unnamed~" + std::to_string(i) + ".json", "{}");
  }
  const std::string oldest = folder.path() + "/" + open.name() + ".json";
  fs::last_write_time(oldest, fs::last_write_time(oldest) - std::chrono::hours(1));
  host::Session(folder.path(), "new", "shop").save({});
  CHECK(fs::exists(oldest));
  CHECK(fs::exists(folder.path() + "/named.json"));
  // Beside those two are new.json and the locks.
  CHECK(std::distance(fs::directory_iterator(folder.path()), {}) == std::ptrdiff_t{host::Session::unnamed_kept + 4});
}

}  // namespace
}  // namespace sqlscout::test
