#include <algorithm>
#include <atomic>

#include "schema_index/embeddings/endpoint.hpp"
#include "schema_index/embeddings/kernels.hpp"
#include "schema_index/embeddings/model.hpp"
#include "support/text.hpp"

namespace sqlscout::schema_index {
namespace {

std::string embeddings_url(std::string_view base) {
  base = trim(base);
  while (base.ends_with('/')) base.remove_suffix(1);
  return std::string(base).append(base.ends_with("/embeddings") ? "" : "/embeddings");
}

class RemoteModel final : public EmbeddingModel {
 public:
  RemoteModel(std::string name, const SearchSettings& settings)
      : name_(std::move(name)),
        endpoint_{embeddings_url(settings.base_url), settings.api_key, "SQLSCOUT_SEARCH_BASE_URL",
                  "SQLSCOUT_SEARCH_API_KEY and SQLSCOUT_SEARCH_MODEL"} {}

  // A server may put another model behind the same name, as llama-server does with any name. So the signs of one
  // vector's first numbers are part of the identity.
  [[nodiscard]] std::string identity(const Deadline& deadline) override {
    constexpr std::size_t signs = 12;
    const Vectors probe = embed(std::vector<std::string>{"table"}, deadline);
    std::string identity = fmt::format("{}\n{}\n{}\n", endpoint_.url, name_, probe.width);
    for (const float value : probe[0].first(std::min(signs, probe.width))) identity += value < 0 ? '-' : '+';
    return identity;
  }

  Vectors embed(std::span<const std::string> texts, const Deadline& deadline) override {
    Vectors vectors;
    for (std::size_t size = batch_size_; !texts.empty();) {
      const auto batch = texts.first(std::min(size, texts.size()));
      try {
        append_batch(batch, deadline, vectors);
        texts = texts.subspan(batch.size());
        batch_size_ = size;
      } catch (const RequestRejected&) {
        if (batch.size() == 1) throw;
        size = batch.size() / 2;
      }
    }
    return vectors;
  }

 private:
  void append_batch(std::span<const std::string> texts, const Deadline& deadline, Vectors& vectors) const {
    constexpr auto patience = std::chrono::minutes(2);
    nlohmann::json request{{"model", name_}, {"encoding_format", "float"}};
    for (const std::string& text : texts) request["input"].push_back(text_for_endpoint(text));
    const Deadline soon{std::min(deadline.at, Deadline::Clock::now() + patience), deadline.stop};
    for (nlohmann::json& item : endpoint_.ask(request, "data", texts.size(), soon)) {
      const nlohmann::json& numbers = item["embedding"];
      std::vector<float> vector;
      if (numbers.is_array() && std::ranges::all_of(numbers, &nlohmann::json::is_number)) numbers.get_to(vector);
      if (!kernels::scale_to_unit_length(vector)) endpoint_.fail_on_reply("has an embedding that is no usable vector");
      vectors.append(vector);
    }
  }

  std::string name_;
  Endpoint endpoint_;
  std::atomic<std::size_t> batch_size_ = 64;  // Halved until the server takes it.
};

}  // namespace

std::unique_ptr<EmbeddingModel> open_remote_model(const std::string& name, const SearchSettings& settings) {
  if (name.empty() || settings.base_url.empty()) {
    fail(ErrorKind::configuration,
         "SQLSCOUT_SEARCH_MODEL=openai:NAME needs a model's name, and its server in SQLSCOUT_SEARCH_BASE_URL or "
         "OPENAI_BASE_URL (http://localhost:11434/v1 for Ollama, https://api.openai.com/v1 for OpenAI).");
  }
  return std::make_unique<RemoteModel>(name, settings);
}

}  // namespace sqlscout::schema_index
