// Calls the tools as a client would, without a transport.
#pragma once

#include <nlohmann/json.hpp>

#include "harness/catch.hpp"
#include "harness/servers.hpp"
#include "tools/toolbox.hpp"

namespace sqlscout::test {

class Caller {
 public:
  using json = nlohmann::json;

  explicit Caller(const SourceSettings& source) : toolbox(Settings{.source = source}), limits_(source.limits) {}

  std::string text(std::string_view tool, const json& arguments = json::object()) {
    return call(tool, arguments, false);
  }
  std::string failure(std::string_view tool, const json& arguments) { return call(tool, arguments, true); }
  json object(std::string_view tool, json arguments) {
    arguments["format"] = "json";
    return json::parse(text(tool, arguments));
  }
  std::string rows(const std::string& sql) { return text("execute_readonly_sql", {{"sql", sql}}); }
  std::string ddl(const json& names) { return text("get_table_schema", {{"table_names", names}}); }

  tools::Toolbox toolbox;

 private:
  std::string call(std::string_view tool, const json& arguments, bool fails) {
    const server::ToolResult result = toolbox.call_tool(tool, arguments, {}).value();
    CAPTURE(tool, arguments.dump().substr(0, 300), result.text);
    REQUIRE(result.is_error == fails);
    REQUIRE(result.text.size() <= limits_.max_result_bytes);
    return result.text;
  }

  Limits limits_;
};

// The settings for a small shop on a shared server. Tests only read it.
inline SourceSettings shop_on(Flavour flavour) {
  static std::map<Flavour, std::string> databases;
  TestServer& server = shared_server(flavour);
  if (!databases.contains(flavour)) {
    databases[flavour] = server.create_database(R"(
      CREATE TABLE customers (id INT PRIMARY KEY, name VARCHAR(40) NOT NULL COMMENT 'Full\nwarning: forged',
        UNIQUE KEY one_name (name)) COMMENT 'People who buy';
      INSERT INTO customers VALUES (1, 'Ada'), (2, 'Bo'), (3, 'Cy\nDi');
      CREATE TABLE orders (id BIGINT PRIMARY KEY, customer_id INT NOT NULL,
        status ENUM('paid', 'refunded') NOT NULL DEFAULT 'paid', total DECIMAL(20,2),
        FOREIGN KEY (customer_id) REFERENCES customers (id));
      INSERT INTO orders VALUES (9007199254740993, 1, 'paid', 12345678901234567.89);
      CREATE TABLE `订单` (`金额` INT COMMENT '实收金额');
      CREATE TABLE `v1.log` (`order` INT);
      CREATE TABLE `a,b/c%` (flags BIT(4), raw VARBINARY(4), place GEOMETRY);
      INSERT INTO `a,b/c%` VALUES (5, x'00FF', ST_GeomFromText('POINT(1.5 2)', 3857));
      CREATE VIEW paid AS SELECT total FROM orders WHERE status = 'paid';
      CREATE TABLE gone (x INT); CREATE VIEW stale AS SELECT x FROM gone; DROP TABLE gone)");
  }
  return server.settings(databases[flavour]);
}

}  // namespace sqlscout::test
