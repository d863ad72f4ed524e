#include "schema_index/reranking.hpp"

#include <algorithm>

#include "schema_index/meanings.hpp"
#include "support/error.hpp"

namespace sqlscout::schema_index {
namespace {

// A reranker cannot see that a bridge table is needed, so its order is fused with ours by reciprocal rank.
void fuse_orders(std::vector<Hit>& hits, std::span<const float> relevance) {
  constexpr float flatness = 5;
  for (std::size_t i = 0; i < hits.size(); ++i) {
    const auto ahead = std::ranges::count_if(relevance, [&](float other) { return other > relevance[i]; });
    hits[i].score = 1 / (flatness + static_cast<float>(i)) + 1.1F / (flatness + static_cast<float>(ahead));
  }
  std::ranges::sort(hits, {}, [](const Hit& hit) { return std::pair(-hit.score, hit.family); });
}

}  // namespace

std::size_t candidates_for_reranking(const SearchSettings& settings, std::size_t wanted) {
  constexpr std::size_t usual_candidates = 30;
  return settings.rerank_url.empty() ? wanted : std::max(wanted, usual_candidates);
}

std::string apply_reranking(const SearchSettings& settings, const std::string& question, std::vector<Hit>& hits,
                            std::size_t wanted, const Deadline& deadline) {
  std::string notice;
  if (!settings.rerank_url.empty() && hits.size() > 1) {
    std::vector<std::string> documents;
    documents.reserve(hits.size());
    for (const Hit& hit : hits) documents.push_back(table_in_words(*hit.table, hit.family->name));
    try {
      fuse_orders(hits, rerank(settings, question, documents, deadline.halfway()));
    } catch (const Error& error) {
      if (deadline.stop.stop_requested()) throw;
      notice = fmt::format("The tables were not reranked: {}", error.what());
    }
  }
  hits.resize(std::min(hits.size(), wanted));
  return notice;
}

}  // namespace sqlscout::schema_index
