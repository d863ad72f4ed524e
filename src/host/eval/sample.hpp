#pragma once

#include <cstdint>
#include <vector>

#include "host/question_file.hpp"

namespace sqlscout::host {

// A random order that the seed fixes on every machine. A sample is a start of it, so a larger one holds the smaller.
std::vector<Question> shuffled(std::vector<Question> questions, std::uint64_t seed);

}  // namespace sqlscout::host
