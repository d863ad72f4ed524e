#include "host/eval/sample.hpp"

#include <random>

namespace sqlscout::host {

// The standard fixes the generator's numbers, but not what std::shuffle makes of them.
std::vector<Question> shuffled(std::vector<Question> questions, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  for (std::size_t left = questions.size(); left > 1; --left)
    std::swap(questions[left - 1], questions[random() % left]);
  return questions;
}

}  // namespace sqlscout::host
