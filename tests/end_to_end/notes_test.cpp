#include "end_to_end/program_run.hpp"
#include "harness/catch.hpp"
#include "harness/scratch_folder.hpp"
#include "harness/servers.hpp"

namespace sqlscout::test {

TEST_CASE("notes init drafts without overwriting, and notes check finds what a change of schema broke") {
  TestServer& server = shared_server();
  const std::string database =
      server.create_database("CREATE TABLE orders (id INT, tax INT); CREATE TABLE pay (id INT)");
  const ScratchFolder folder;
  NamedValues variables = server.environment(database);
  variables["SQLSCOUT_NOTES"] = folder.path();
  variables["SQLSCOUT_TABLES"] = "!pay";
  const auto notes = [&](const std::string& action) { return ProgramRun({"notes", action}, variables); };

  CHECK_THAT(notes("init").output, has("Drafts written: 2."));
  CHECK_THAT(notes("check").output, has("Notes: 0. Errors: 0."));
  const std::string file = database + "/orders.md";
  folder.write(file, "# orders\n\nSee `orders.tax`.\n\n## Tax?\n```sql\nSELECT tax FROM orders\n```\n");
  CHECK_THAT(notes("init").output, has("Drafts written: 0."));
  CHECK(notes("check").exit_code == 0);

  server.run("ALTER TABLE orders DROP tax");
  folder.write("more.md", "# Sum?\n```sql\nSELECT id FROM orders WHERE SUM(id) > 1\n```\n");
  const ProgramRun check = notes("check");
  CHECK(check.exit_code == 1);
  CHECK_THAT(check.output, has(file + ":3: error: orders.tax is not") && has(file + ":7: error: The saved query") &&
                               has("more.md:") && has("Errors: 3."));
  CHECK(ProgramRun({"notes", "check", folder.path() + "/absent"}, variables).exit_code == 1);
}

}  // namespace sqlscout::test
