#include "sql/approve/builtins.hpp"

#include "db/source.hpp"
#include "guard/shop.hpp"

namespace sqlscout::test {

TEST_CASE("every allowed function is built into the server") {
  TestServer& server = shared_server(GENERATE(from_range(flavours())));
  db::Source source(server.settings(shared_shop(server)));
  const sql::Dialect dialect = source.policy(Deadline::after(std::chrono::seconds(30)))->dialect();
  for (const std::string& function : sql::allowed_functions(dialect)) {
    std::string arguments;
    for (std::size_t count = 0; count < 5; arguments += count++ == 0 ? "NULL" : ", NULL") {
      if (!sql::has_builtin_arity(function, count)) continue;
      // The server looks for a stored function, and says so, only when it has no built-in of that name.
      std::string complaint;
      try {
        server.run(fmt::format("SELECT {}({})", function, arguments));
      } catch (const Error& error) {
        complaint = error.what();
      }
      INFO(server.name() << ": " << function);
      CHECK_THAT(complaint, !has("does not exist"));
    }
  }
}

}  // namespace sqlscout::test
