#include "schema_index/embeddings/embedder.hpp"
#include "schema_index/embeddings/endpoint.hpp"

namespace sqlscout::schema_index {

std::vector<float> rerank(const SearchSettings& settings, const std::string& question,
                          std::span<const std::string> documents, const Deadline& deadline) {
  if (documents.empty()) return {};
  const Endpoint endpoint{settings.rerank_url, settings.rerank_api_key, "SQLSCOUT_RERANK_URL",
                          "SQLSCOUT_RERANK_API_KEY and SQLSCOUT_RERANK_MODEL"};
  nlohmann::json request{{"query", text_for_endpoint(question)}, {"top_n", documents.size()}};
  if (!settings.rerank_model.empty()) request["model"] = settings.rerank_model;
  for (const std::string& document : documents) request["documents"].push_back(text_for_endpoint(document));
  std::vector<float> scores;
  for (nlohmann::json& item : endpoint.ask(request, "results", documents.size(), deadline)) {
    const nlohmann::json& score = item["relevance_score"];
    if (!score.is_number()) endpoint.fail_on_reply("has a result without a relevance_score");
    scores.push_back(score.get<float>());
  }
  return scores;
}

}  // namespace sqlscout::schema_index
