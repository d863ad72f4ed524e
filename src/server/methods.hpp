// MCP's methods, each turning a request's parameters into a result by way of the Service. They keep no state.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "server/protocol.hpp"
#include "server/service.hpp"

namespace sqlscout::server {

struct Invocation {
  Service& service;
  Revision revision;
  const nlohmann::json* params;  // An object, or null.
  const Call& call;
};

struct Method {
  enum class Era : std::uint8_t { both, handshake, stateless };
  enum class Kind : std::uint8_t {
    immediate,
    blocking,      // May wait for the database, so it runs apart from the reading of requests.
    subscription,  // Is answered only when the server ends.
  };

  std::string_view name;
  Era era;
  Kind kind;
  void (*append_result)(std::string& reply, const Invocation&);

  [[nodiscard]] bool exists_in(Revision revision) const {
    return era == Era::both || (era == Era::stateless) == is_stateless(revision);
  }
};

// Null for a method that no revision of this server has.
const Method* find_method(std::string_view name);

// The whole reply, be it a result or an error.
std::string answer(const Method& method, std::string_view id, const Invocation& invocation);

}  // namespace sqlscout::server
