// A JSON API for embeddings or reranking. Any thread may call it.
#pragma once

#include <cstddef>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "support/deadline.hpp"
#include "support/error.hpp"

namespace sqlscout::schema_index {

// The server turned the request down in a way that a smaller one might avoid.
class RequestRejected : public Error {
 public:
  using Error::Error;
};

struct Endpoint {
  std::string url;
  std::string key;
  std::string_view url_variable;  // These two are for messages.
  std::string_view other_variables;

  // Posts the request, again if a failure may pass, and returns the reply's list `list` in the order of its items'
  // "index". Fails unless there is exactly one item for each of `count` inputs.
  [[nodiscard]] std::vector<nlohmann::json> ask(const nlohmann::json& request, const char* list, std::size_t count,
                                                const Deadline& deadline) const;
  [[noreturn]] void fail_on_reply(std::string_view fault) const;

 private:
  [[nodiscard]] std::string post(const nlohmann::json& body, const Deadline& deadline) const;
};

// As much of a text as small servers take, and never nothing, which some refuse.
std::string text_for_endpoint(std::string_view text);

}  // namespace sqlscout::schema_index
