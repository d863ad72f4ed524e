// The database of shop.sql, on each server.
#pragma once

#include <map>
#include <nlohmann/json.hpp>

#include "harness/catch.hpp"
#include "harness/servers.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/settings_loader.hpp"
#include "tools/toolbox.hpp"

namespace sqlscout::test {

inline const std::string guard_folder = SQLSCOUT_SOURCE_DIR "/tests/guard/";

inline std::string create_shop(TestServer& server) {
  return server.create_database(read_text_file(guard_folder + "shop.sql"));
}

// Shared by the tests that only read it. It becomes the server's default for run().
inline const std::string& shared_shop(TestServer& server) {
  static std::map<TestServer*, std::string> databases;
  if (!databases.contains(&server)) databases[&server] = create_shop(server);
  server.run("USE " + databases[&server]);
  return databases[&server];
}

class Guarded {
 public:
  Guarded(const TestServer& server, const std::string& database, NamedValues variables = {})
      : toolbox_(load_settings({}, merged(std::move(variables), server.environment(database)))) {}

  std::string call(std::string_view tool, const nlohmann::json& arguments) {
    return toolbox_.call_tool(tool, arguments, {}).value().text;
  }
  nlohmann::json ask(const std::string& sql, std::string_view tool = "execute_readonly_sql") {
    return nlohmann::json::parse(call(tool, {{"sql", sql}, {"format", "json"}}));
  }

 private:
  static NamedValues merged(NamedValues first, NamedValues second) {
    first.merge(second);
    return first;
  }

  tools::Toolbox toolbox_;
};

}  // namespace sqlscout::test
