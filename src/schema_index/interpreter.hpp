// Adds meaning to a source's questions, once a background thread has the model and the index's vectors.
// Any thread may call it. With no model set it does nothing.
#pragma once

#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <string>
#include <thread>

#include "support/deadline.hpp"
#include "support/settings.hpp"

namespace sqlscout::schema_index {

class Embedder;
class Index;
class Meanings;
struct Question;

struct Interpretation {
  bool is_building = false;
  std::string notice;  // Why only the words were used.
};

class Interpreter {
 public:
  explicit Interpreter(SearchSettings settings);
  ~Interpreter();

  [[nodiscard]] const SearchSettings& settings() const { return settings_; }
  // Waits for the vectors until their build is `patience` old. Trouble with the model is a notice, never a failure.
  Interpretation interpret(const std::shared_ptr<const Index>& index, Question& question,
                           std::chrono::milliseconds patience, const Deadline& deadline);

 private:
  struct Ready {
    std::shared_ptr<const Index> index;
    std::shared_ptr<const Meanings> meanings;
  };

  void build(const std::stop_token& stop);
  void note_failure(const std::exception& error);

  SearchSettings settings_;
  std::unique_ptr<Embedder> embedder_;  // Set by the thread, before it first publishes.
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::shared_ptr<const Index> wanted_;
  Ready ready_;
  bool building_ = false;
  Deadline::Clock::time_point started_;
  Deadline::Clock::time_point rest_until_;
  std::string progress_;
  std::string failure_;
  std::jthread builder_;  // Last, so that it ends before what it uses is destroyed.
};

}  // namespace sqlscout::schema_index
