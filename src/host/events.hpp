// The steps of a question, told as they happen. The text in them is untrusted.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "host/messages.hpp"

namespace sqlscout::host {

enum class ModelRole : std::uint8_t { fast, strong, reviewer };

namespace event {

struct AskingModel {
  ModelRole role = ModelRole::strong;
};

// A piece of a reply as it streams in. It is a draft: only the Answer has been checked.
struct ModelText {
  std::string text;
  bool is_reasoning = false;
};

struct ModelReplied {
  Usage usage;
  double seconds = 0;
};

struct Calling {
  ToolCall call;
};

struct ToolReplied {
  ToolCall call;
  ToolReply reply;
  double seconds = 0;  // Until all the calls that ran together had ended.
};

struct TablesFound {
  std::vector<std::string> names;
};

}  // namespace event

using Event = std::variant<event::AskingModel, event::ModelText, event::ModelReplied, event::Calling,
                           event::ToolReplied, event::TablesFound>;
using Observer = std::function<void(const Event&)>;

}  // namespace sqlscout::host
