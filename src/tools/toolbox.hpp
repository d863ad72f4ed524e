// What sqlscout offers over MCP: the tools, the schema as resources, and the prompts.
// Any thread may call it. It does no database work until a call needs some.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/service.hpp"
#include "support/settings.hpp"
#include "tools/stream.hpp"

namespace sqlscout::tools {

class Toolbox : public server::Service {
 public:
  explicit Toolbox(const Settings& settings);
  ~Toolbox() override;

  [[nodiscard]] std::string instructions() const override;
  [[nodiscard]] std::vector<server::ToolDefinition> tools() const override;
  [[nodiscard]] std::vector<server::Resource> resource_templates() const override;
  [[nodiscard]] std::vector<server::PromptDefinition> prompts() const override;

  // A tool's failure is a result; this does not throw.
  std::optional<server::ToolResult> call_tool(std::string_view name, const nlohmann::json& arguments,
                                              const server::Call& call) override;
  server::ResourcePage list_resources(const std::optional<std::string>& cursor, const server::Call& call) override;
  std::optional<std::string> read_resource(std::string_view uri, const server::Call& call) override;

  // Not offered over MCP: all of a query's rows, through the guard, logged as "export". Throws Error.
  Streamed stream(std::string_view sql, db::RowSink& sink, const server::Call& call);

  // The part of docs/tools.md that follows from the tools' declarations.
  [[nodiscard]] std::string reference() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace sqlscout::tools
