// A model's server on loopback that plays a script. It tests mechanics, and says nothing about accuracy.
//
//   StandInModel model({calls("valid_sql", {{"sql", "SELECT 1"}}), says("Done.")});
#pragma once

#include <map>
#include <mutex>
#include <nlohmann/json.hpp>
#include <string>
#include <thread>
#include <vector>

#include "support/settings.hpp"

namespace sqlscout::test {

struct ScriptedReply {
  std::string body;
  int status = 200;
  std::string headers;  // Whole lines, each ending in \r\n.
  bool hangs = false;   // After the body, it waits for the client to leave.
};

// One event whose first choice has this delta.
std::string delta_event(const nlohmann::json& delta, const nlohmann::json& finish_reason = nullptr);
// Events as the Responses and Anthropic APIs send them, from a JSON array of objects that each have a "type".
ScriptedReply typed_events(const std::string& events);
// Whole streams of chat completions.
ScriptedReply says(const std::string& text);
ScriptedReply calls(const std::string& tool, const nlohmann::json& arguments);
// An error in OpenAI's shape, which advises retrying at once.
ScriptedReply refuses(int status, const std::string& message);

class StandInModel {
 public:
  struct Request {
    std::string head;
    nlohmann::json body;
  };

  // One reply for each request. The last is repeated.
  explicit StandInModel(std::vector<ScriptedReply> script);
  StandInModel(const StandInModel&) = delete;
  StandInModel& operator=(const StandInModel&) = delete;
  ~StandInModel();

  [[nodiscard]] ModelSettings settings(ModelApi api = ModelApi::chat) const;
  // The same for chat completions, as variables, for a child process.
  [[nodiscard]] std::map<std::string, std::string> environment() const;
  [[nodiscard]] std::vector<Request> requests() const;

 private:
  void serve(int connection);

  std::vector<ScriptedReply> script_;
  int listener_;
  int port_ = 0;
  mutable std::mutex mutex_;
  std::vector<Request> requests_;
  std::thread thread_;
};

}  // namespace sqlscout::test
