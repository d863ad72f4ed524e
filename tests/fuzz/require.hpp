#pragma once

#include <fmt/core.h>

#include <cstdlib>
#include <string_view>

namespace sqlscout::test {

// libFuzzer keeps the input that made the program abort.
inline void require(bool holds, std::string_view promise, std::string_view evidence) {
  if (holds) return;
  fmt::print(stderr, "Broken promise: {}\n{}\n", promise, evidence);
  std::abort();
}

}  // namespace sqlscout::test
