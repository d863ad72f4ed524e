// The models and MCP servers that the settings name, kept from one question to the next. For the main thread.
#pragma once

#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "host/answer.hpp"
#include "host/events.hpp"
#include "host/mcp_config.hpp"
#include "host/request.hpp"
#include "support/prompts.hpp"
#include "support/settings.hpp"

namespace sqlscout::host {
class Model;
class Toolbox;
}  // namespace sqlscout::host

namespace sqlscout::cli {

struct QuestionOptions;

// The name of the model that does what no other is named for.
const std::string& main_model(const ModelSettings& settings);
// Empty unless it is another.
std::string fast_model(const ModelSettings& settings);

// All of a request but its question and conversation. Fails on a bad date or file.
host::Request request_for(const QuestionOptions& options, const Settings& settings);

class Assistant {
 public:
  // With no `servers`, it starts sqlscout's own. Fails if a model is not set up.
  explicit Assistant(Settings settings, std::vector<host::ServerEntry> servers = {});
  ~Assistant();

  // For sqlscout's own server. Empty: the database of the settings.
  void use_database(const std::string& database);

  // A failure is an Answer too, and the next question may still succeed.
  host::Answer answer(host::Request request, const std::stop_token& stop, const host::Observer& observer);

 private:
  [[nodiscard]] host::ServerEntry own_server() const;

  Settings settings_;
  std::vector<host::ServerEntry> servers_;
  std::string database_;
  Prompts prompts_;
  std::unique_ptr<host::Model> strong_;
  std::unique_ptr<host::Model> fast_;
  std::unique_ptr<host::Model> reviewer_;
  std::unique_ptr<host::Toolbox> toolbox_;
};

// Those of --mcp-config, or none.
std::vector<host::ServerEntry> servers_for(const QuestionOptions& options);

}  // namespace sqlscout::cli
