#include "support/files.hpp"
#include "tools/caller.hpp"

namespace sqlscout::test {
namespace {

SourceSettings no_server() { return {.login = {.socket = SQLSCOUT_BUILD_DIR "/no-such.sock", .database = "shop"}}; }

}  // namespace

TEST_CASE("the five definitions are small") {
  nlohmann::json listed;
  for (const server::ToolDefinition& tool : Caller(no_server()).toolbox.tools()) {
    listed.push_back({{"name", tool.name},
                      {"description", tool.description},
                      {"inputSchema", nlohmann::json::parse(tool.input_schema)},
                      {"annotations", {{"readOnlyHint", true}, {"openWorldHint", false}}}});
  }
  CHECK(listed.size() == 5);
  CHECK(listed.dump().size() < 3000);
}

TEST_CASE("docs/tools.md has the tools as they are declared") {
  const std::string reference = Caller(no_server()).toolbox.reference();
  INFO("Put this in the page:\n" << reference);
  CHECK(read_text_file(SQLSCOUT_SOURCE_DIR "/docs/tools.md").contains(reference));
}

TEST_CASE("each prompt uses the arguments that it declares") {
  const auto prompts = Caller(no_server()).toolbox.prompts();
  REQUIRE(prompts.size() == 3);
  for (const server::PromptDefinition& prompt : prompts) {
    Prompts::Values values;
    for (const auto& argument : prompt.arguments) {
      CHECK_THAT(prompt.text, has("{{" + argument.name + "}}"));
      values[argument.name] = "x";
    }
    CHECK_THAT(fill_placeholders(prompt.text, values), !has("{{"));
  }
}

TEST_CASE("a bad argument is named, with no need of a database") {
  Caller caller(no_server());
  CHECK_THAT(caller.failure("get_table_schema", {{"table_name", "t"}}), has("Did you mean `table_names`?"));
  CHECK_THAT(caller.failure("valid_sql", {{"query", "SELECT 1"}}), has("takes: sql, format"));
  CHECK_THAT(caller.failure("valid_sql", {{"sql", nullptr}}), has("`sql` is missing"));
  CHECK_THAT(caller.failure("valid_sql", {{"sql", true}}), has("must be a string, not true"));
  CHECK_THAT(caller.failure("get_table_schema", {{"table_names", "[]"}}), has("`table_names` is missing or empty"));
  for (const nlohmann::json& rows : nlohmann::json::array({101, -1, 1.5, "many", "nan", 1e300})) {
    CHECK_THAT(caller.failure("get_table_schema", {{"table_names", "t"}, {"sample_rows", rows}}), has("from 0 to 100"));
  }
  CHECK_THAT(caller.failure("list_tables", {{"format", "xml"}}), has(R"("text" or "json")"));
  CHECK_THAT(caller.failure("list_tables", {{"cursor", "next"}}), has("`cursor`"));
  CHECK_THAT(caller.failure("execute_readonly_sql", {{"sql", "DROP TABLE t"}}), has("error (refused)"));
  CHECK_THAT(caller.failure("list_tables", {{"format", "JSON"}}), has(R"({"ok":false,"error":{"kind":"connection")"));
  CHECK_FALSE(caller.toolbox.call_tool("drop_tables", nlohmann::json::object(), {}));
}

}  // namespace sqlscout::test
