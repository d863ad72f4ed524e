#include "cli/demo_server.hpp"

#include <boost/asio/io_context.hpp>
#include <boost/asio/signal_set.hpp>
#include <csignal>

#include "cli/demo_database.hpp"
#include "server/stdio.hpp"
#include "support/error.hpp"
#include "tools/toolbox.hpp"

namespace sqlscout::cli {
namespace {

// The base class gives the definitions, which need no database. Calls wait for the database and go to a second toolbox.
class DemoToolbox : public tools::Toolbox {
 public:
  explicit DemoToolbox(const Settings& settings) : Toolbox(settings), settings_(settings) {}

  std::optional<server::ToolResult> call_tool(std::string_view name, const nlohmann::json& arguments,
                                              const server::Call& call) override {
    try {
      return connected(call).call_tool(name, arguments, call);
    } catch (const Error& error) {
      return server::ToolResult{.text = error.what(), .is_error = true};
    }
  }

  server::ResourcePage list_resources(const std::optional<std::string>& cursor, const server::Call& call) override {
    return connected(call).list_resources(cursor, call);
  }

  std::optional<std::string> read_resource(std::string_view uri, const server::Call& call) override {
    return connected(call).read_resource(uri, call);
  }

 private:
  Toolbox& connected(const server::Call& call) {
    Login login = database_.login(call.stop);
    const std::scoped_lock lock(mutex_);
    if (!connected_) {
      settings_.source.notes_folder = demo_notes_folder(login);
      settings_.source.login = std::move(login);
      connected_ = std::make_unique<Toolbox>(settings_);
    }
    return *connected_;
  }

  DemoDatabase database_;
  std::mutex mutex_;
  Settings settings_;
  std::unique_ptr<Toolbox> connected_;
};

}  // namespace

Settings demo_server_settings(const Settings& users) {
  Settings settings;
  settings.source.limits = users.source.limits;
  settings.source.policy.databases = {"parking", "pharma"};
  settings.audit.mode = AuditMode::off;  // The demo leaves nothing behind.
  settings.prompts_folder = users.prompts_folder;
  settings.search = users.search;
  settings.log_level = users.log_level;
  return settings;
}

void serve_demo(const Settings& users) {
  // serve_stdio catches these only while it runs. A second registration keeps one that comes just before for it to
  // find, and stops one that comes just after from ending us with the database's folder still there.
  boost::asio::io_context never_run;
  const boost::asio::signal_set held(never_run, SIGTERM, SIGINT, SIGHUP);
  DemoToolbox toolbox(demo_server_settings(users));
  server::serve_stdio(toolbox);
}

}  // namespace sqlscout::cli
