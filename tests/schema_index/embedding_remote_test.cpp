#include <fmt/core.h>

#include "embedding_helpers.hpp"
#include "harness/stand_in_model.hpp"
#include "support/settings_loader.hpp"

namespace sqlscout::test {
namespace {

// Last first, as a server may give them.
ScriptedReply embeds(const std::vector<std::vector<float>>& vectors) {
  nlohmann::json data;
  for (std::size_t i = vectors.size(); i-- > 0;) data.push_back({{"index", i}, {"embedding", vectors[i]}});
  return {nlohmann::json{{"data", data}}.dump()};
}

struct RemoteEmbedder {
  explicit RemoteEmbedder(std::vector<ScriptedReply> script) : server(std::move(script)) {
    settings.model = "openai:small:v2";
    settings.base_url = server.settings().openai_base_url + "/";
    settings.api_key = server.settings().openai_api_key;
  }

  std::vector<float> question(const std::vector<std::string>& texts) {
    if (!embedder) embedder = schema_index::open_embedder(settings, {}, ignore_progress);
    return embedder->embed_question(texts, ample_time()).values;
  }
  // As after a restart.
  [[nodiscard]] std::vector<float> schema(const std::vector<std::string>& texts) const {
    return schema_index::open_embedder(settings, {}, ignore_progress)->embed_schema(texts, {}).values;
  }
  [[nodiscard]] std::vector<std::string> last_input() const { return server.requests().back().body["input"]; }

  StandInModel server;
  ScratchSearchSettings settings;
  std::unique_ptr<schema_index::Embedder> embedder;
};

}  // namespace

TEST_CASE("embedding: a server's vectors come in the order of the texts, at unit length") {
  RemoteEmbedder remote({refuses(429, "Slow down."), embeds({{2, 0}, {0, -5}, {1, 0}})});
  CHECK(remote.question({"订单", "", std::string(5000, 'x')}) == std::vector<float>{1, 0, 0, -1, 1, 0});
  const StandInModel::Request request = remote.server.requests().back();
  CHECK(request.head.starts_with("POST /v1/embeddings "));
  CHECK(request.head.contains("Authorization: Bearer stand-in-key\r\n"));
  CHECK(request.body["model"] == "small:v2");
  CHECK(remote.last_input() == std::vector<std::string>{"订单", "-", std::string(1000, 'x')});
  CHECK(std::filesystem::is_empty(remote.settings.cache_folder));
}

TEST_CASE("embedding: batches are halved until the server takes them, and stay so") {
  RemoteEmbedder remote({refuses(413, "Too many."), embeds({{1, 0}, {0, 1}})});
  for (int round = 0; round < 2; ++round) {
    CHECK(remote.question({"a", "b", "c", "d"}) == std::vector<float>{1, 0, 0, 1, 1, 0, 0, 1});
  }
  CHECK(remote.server.requests().size() == 5);
}

TEST_CASE("embedding: a restart sends only new texts, unless the server's model is another") {
  const ScriptedReply probe = embeds({{1, 1}});
  RemoteEmbedder remote(
      {probe, embeds({{1, 0}, {0, 1}}), probe, embeds({{-1, 0}}), embeds({{-1, 1}}), embeds({{0, -1}})});
  CHECK(remote.schema({"a", "b"}) == std::vector<float>{1, 0, 0, 1});
  CHECK(remote.schema({"b", "c", "a"}) == std::vector<float>{0, 1, -1, 0, 1, 0});
  CHECK(remote.last_input() == std::vector<std::string>{"c"});
  CHECK(remote.schema({"a"}) == std::vector<float>{0, -1});
}

TEST_CASE("embedding: a server's failure is named, without the key") {
  const std::vector<std::pair<ScriptedReply, std::string>> cases{
      {refuses(401, "Wrong key stand-in-key."), "HTTP 401, Wrong key [key]."},
      {refuses(400, "No such model."), "No such model."},
      {refuses(503, "Loading."), "HTTP 503"},
      {{"<html>"}, "no list \"data\""},
      {embeds({{1, 0}}), "1 items for 2 texts"},
      {embeds({{1, 0}, {0, 0}}), "no usable vector"},
      {embeds({{1, 0}, {1, 0, 0}}), "vectors of 2 numbers and of 3"},
      {{R"({"data": [{"embedding": "AAAA"}, {"index": 1}]})"}, "no usable vector"},
      {{R"({"data": [{"index": 1, "embedding": [1]}, {"index": 1, "embedding": [1]}]})"}, "one for each text"},
      {{R"({"data": [{"index": 0, "embedding": [1]}, {"index": 2, "embedding": [1]}]})"}, "one for each text"}};
  for (const auto& [reply, reason] : cases) {
    RemoteEmbedder remote({reply});
    const std::string failure = embedding_failure([&] { remote.question({"a", "b"}); });
    INFO(failure);
    CHECK(failure.contains(reason));
  }
}

TEST_CASE("embedding: the host's key goes only to the host's server") {
  NamedValues variables{
      {"SQLSCOUT_SEARCH_MODEL", "OpenAI:Bge"}, {"OPENAI_BASE_URL", "http://host/v1"}, {"OPENAI_API_KEY", "key"}};
  const SearchSettings shared = load_settings({}, variables).search;
  CHECK(fmt::format("{} {} {}", shared.model, shared.base_url, shared.api_key) == "openai:Bge http://host/v1 key");
  variables["SQLSCOUT_SEARCH_BASE_URL"] = "http://other/v1";
  CHECK(load_settings({}, variables).search.api_key.empty());
}

TEST_CASE("embedding: rerank scores come in the order of the documents") {
  const StandInModel server({{R"({"results": [{"index": 1, "relevance_score": 2}, {"relevance_score": -0.5}]})"}});
  const SearchSettings settings{.rerank_url = server.settings().openai_base_url + "/rerank", .rerank_model = "judge"};
  const std::vector<std::string> documents{"a", "b"};
  CHECK(schema_index::rerank(settings, "why", documents, ample_time()) == std::vector<float>{-0.5, 2});
  CHECK(server.requests().at(0).body ==
        nlohmann::json{{"model", "judge"}, {"query", "why"}, {"documents", documents}, {"top_n", 2}});
  CHECK_FALSE(server.requests().at(0).head.contains("Authorization"));
}

}  // namespace sqlscout::test
