// A Service with no database behind it. Its tools: echo {text, json?, error?}, whoami, wait, large {bytes}, crash.
#pragma once

#include <nlohmann/json.hpp>

#include <atomic>
#include <condition_variable>
#include <mutex>

#include "server/service.hpp"
#include "support/error.hpp"

namespace sqlscout::test {

class StandIn : public server::Service {
 public:
  std::atomic<int> started = 0;
  std::atomic<int> stopped = 0;

  // Lets every call of `wait` return.
  void release() {
    const std::scoped_lock lock(mutex_);
    released_ = true;
    changed_.notify_all();
  }

  std::string instructions() const override { return "Be kind."; }
  std::vector<server::ToolDefinition> tools() const override {
    return {{"echo", "Repeats.", "{\n\"type\":\"object\"}"}};
  }
  std::vector<server::Resource> resource_templates() const override { return {{"note://{name}", "note", "A note."}}; }
  std::vector<server::PromptDefinition> prompts() const override {
    return {{"greet", "Greets.", {{"who", "Whom.", true}, {"how", "", false}}, "Greet {{who}}{{how}}."}};
  }

  std::optional<server::ToolResult> call_tool(std::string_view name, const nlohmann::json& arguments,
                                              const server::Call& call) override {
    ++started;
    if (name == "echo") {
      return server::ToolResult{arguments.value("text", ""), arguments.contains("error"), arguments.contains("json")};
    }
    if (name == "whoami") return server::ToolResult{std::string(call.client)};
    if (name == "large") return server::ToolResult{std::string(arguments.at("bytes").get<std::size_t>(), 'x')};
    if (name == "crash") throw std::logic_error("oops");
    if (name != "wait") return std::nullopt;
    call.progress("waiting");
    std::unique_lock lock(mutex_);
    if (!changed_.wait(lock, call.stop, [this] { return released_; })) ++stopped;
    return server::ToolResult{"done"};
  }

  server::ResourcePage list_resources(const std::optional<std::string>& cursor, const server::Call&) override {
    if (!cursor) return {{{"note://a", "a", ""}}, ""};
    if (!cursor->empty()) fail(ErrorKind::invalid_argument, "Bad cursor.");
    return {};
  }

  std::optional<std::string> read_resource(std::string_view uri, const server::Call&) override {
    if (uri == "note://down") fail(ErrorKind::connection, "No database.");
    return uri == "note://a" ? std::optional("订单\n") : std::nullopt;
  }

 private:
  std::mutex mutex_;
  std::condition_variable_any changed_;
  bool released_ = false;
};

}  // namespace sqlscout::test
