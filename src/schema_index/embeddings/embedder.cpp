#include "schema_index/embeddings/embedder.hpp"

#include <algorithm>
#include <filesystem>

#include "schema_index/embeddings/hub.hpp"
#include "schema_index/embeddings/model.hpp"
#include "schema_index/embeddings/vector_cache.hpp"
#include "support/error.hpp"

namespace sqlscout::schema_index {
namespace {

class CachingEmbedder final : public Embedder {
 public:
  CachingEmbedder(SearchSettings settings, std::unique_ptr<EmbeddingModel> model)
      : settings_(std::move(settings)), model_(std::move(model)) {}

  // In steps, so that an interruption loses little, and processes that start together use each other's work.
  Vectors embed_schema(std::span<const std::string> texts, const std::stop_token& stop) override {
    constexpr std::size_t texts_in_step = 256;
    const Deadline until_stopped{Deadline::Clock::time_point::max(), stop};
    VectorCache cache(settings_, model_->identity(until_stopped));
    Vectors all;
    for (std::size_t start = 0; start < texts.size(); start += texts_in_step) {
      if (stop.stop_requested()) fail(ErrorKind::cancelled, "Cancelled.");
      const auto step = texts.subspan(start, std::min(texts_in_step, texts.size() - start));
      const std::vector<std::vector<float>> found = cache.find(step);
      std::vector<std::string> missing;
      for (std::size_t i = 0; i < step.size(); ++i) {
        if (found[i].empty()) missing.push_back(step[i]);
      }
      const Vectors made = model_->embed(missing, until_stopped);
      if (!missing.empty()) cache.store(missing, made);
      for (std::size_t next = 0; const std::span<const float> cached : found) {
        const std::span<const float> vector = cached.empty() ? made[next++] : cached;
        all.values.reserve(texts.size() * vector.size());
        all.append(vector);
      }
    }
    return all;
  }

  Vectors embed_question(std::span<const std::string> texts, const Deadline& deadline) override {
    return model_->embed(texts, deadline);
  }

 private:
  SearchSettings settings_;
  std::unique_ptr<EmbeddingModel> model_;
};

std::unique_ptr<EmbeddingModel> open_embedding_model(const SearchSettings& settings, const std::stop_token& stop,
                                                     const std::function<void(const std::string&)>& report) {
  if (settings.model.starts_with("openai:")) {
    return open_remote_model(settings.model.substr(settings.model.find(':') + 1), settings);
  }
  if (const auto known = hub_model_named(settings.model)) {
    return open_local_model(fetch_model(*known, settings, stop, report));
  }
  if (!std::filesystem::is_directory(settings.model)) {
    fail(ErrorKind::configuration,
         "SQLSCOUT_SEARCH_MODEL is \"{}\", and there is no such folder. It must be none, english, multilingual, "
         "openai:NAME or a model's folder.",
         settings.model);
  }
  return open_local_model(settings.model);
}

}  // namespace

void Vectors::append(std::span<const float> vector) {
  if (!values.empty() && vector.size() != width) {
    fail(ErrorKind::model, "The search model gave vectors of {} numbers and of {}. Start sqlscout again.", width,
         vector.size());
  }
  width = vector.size();
  values.insert(values.end(), vector.begin(), vector.end());
}

std::unique_ptr<Embedder> open_embedder(const SearchSettings& settings, const std::stop_token& stop,
                                        const std::function<void(const std::string&)>& report) {
  try {
    return std::make_unique<CachingEmbedder>(settings, open_embedding_model(settings, stop, report));
  } catch (const std::filesystem::filesystem_error& error) {
    fail(ErrorKind::configuration, "Cannot use {}: {}. Check the folder and its permissions.", error.path1().string(),
         error.code().message());
  }
}

}  // namespace sqlscout::schema_index
