#include "schema_index/interpreter.hpp"

#include "schema_index/meanings.hpp"
#include "support/error.hpp"
#include "support/log.hpp"

namespace sqlscout::schema_index {
namespace {

constexpr auto rest_after_model_failure = std::chrono::seconds(30);

}  // namespace

Interpreter::Interpreter(SearchSettings settings) : settings_(std::move(settings)) {}

Interpreter::~Interpreter() = default;

Interpretation Interpreter::interpret(const std::shared_ptr<const Index>& index, Question& question,
                                      std::chrono::milliseconds patience, const Deadline& deadline) {
  if (settings_.model == "none") return {};
  const auto now = Deadline::Clock::now();
  const Deadline halfway = deadline.halfway();
  std::unique_lock lock(mutex_);
  wanted_ = index;
  if (ready_.index != index && !building_ && now >= rest_until_) {
    building_ = true;
    started_ = now;
    builder_ = std::jthread([this](const std::stop_token& stop) { build(stop); });
  }
  changed_.wait_until(lock, deadline.stop, std::min(started_ + patience, halfway.at),
                      [&] { return ready_.index == index || !building_; });
  if (ready_.index == index && now >= rest_until_) {
    const Ready ready = ready_;
    lock.unlock();
    try {
      Question interpreted = question;
      ready.meanings->interpret(interpreted, *embedder_, halfway);
      question = std::move(interpreted);
      return {};
    } catch (const Error& error) {
      if (deadline.stop.stop_requested()) throw;
      note_failure(error);
    }
    lock.lock();
  }
  if (building_)
    return {true, fmt::format("This search used words only: {}",
                              progress_.empty() ? "the search model is starting." : progress_)};
  // Another call had the vectors built for a newer index.
  if (now >= rest_until_) return {true, "This search used words only: the schema or the notes changed meanwhile."};
  return {false, fmt::format("This search used words only, since the search model failed: {}", failure_)};
}

void Interpreter::build(const std::stop_token& stop) {
  const auto report = [this](const std::string& line) {
    log::info(line);
    const std::scoped_lock lock(mutex_);
    progress_ = line;
  };
  std::unique_lock lock(mutex_);
  while (ready_.index != wanted_ && Deadline::Clock::now() >= rest_until_) {
    Ready next{wanted_};
    lock.unlock();
    try {
      if (!embedder_) embedder_ = open_embedder(settings_, stop, report);
      report(fmt::format("Embedding {} tables for search.", next.index->families().size()));
      next.meanings = std::make_shared<const Meanings>(*next.index, *embedder_, stop);
    } catch (const std::exception& error) {
      if (stop.stop_requested()) return;
      note_failure(error);
    }
    lock.lock();
    if (next.meanings) ready_ = std::move(next);
    changed_.notify_all();
  }
  building_ = false;
  changed_.notify_all();
}

void Interpreter::note_failure(const std::exception& error) {
  log::warning(fmt::format("The search model failed: {}", error.what()));
  const std::scoped_lock lock(mutex_);
  failure_ = error.what();
  rest_until_ = Deadline::Clock::now() + rest_after_model_failure;
}

}  // namespace sqlscout::schema_index
