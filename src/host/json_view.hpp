// Answers and steps as programs read them. docs/ask.md lists the members.
#pragma once

#include <string_view>

#include "host/answer.hpp"
#include "host/events.hpp"
#include "host/json.hpp"

namespace sqlscout::host {

std::string_view name_of(Outcome outcome);
std::string_view name_of(ModelRole role);

Json answer_json(const Answer& answer);
Json event_json(const Event& event);
Json error_json(ErrorKind kind, std::string_view message);

}  // namespace sqlscout::host
