#include <cmath>
#include <fstream>
#include <future>
#include <iostream>
#include <nlohmann/json.hpp>

#include "embedding_helpers.hpp"
#include "schema_index/embeddings/hub.hpp"
#include "schema_index/embeddings/model_folder.hpp"
#include "schema_index/index.hpp"
#include "schema_index/interpreter.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/settings_loader.hpp"
#include "support/text.hpp"

namespace sqlscout::test {
namespace {

// The model's folder in the user's own cache. Empty when it is not there and cannot be fetched.
std::string downloaded_model(const std::string& name) {
  try {
    const SearchSettings settings = load_settings({}, current_environment()).search;
    return fetch_model(*schema_index::hub_model_named(name), settings, {}, ignore_progress);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::connection || current_environment()["CI"] == "true") throw;
    std::cerr << "SKIPPED: the tests of the " << name << " model. " << error.what() << '\n';
    return {};
  }
}

float largest_difference(std::span<const float> vector, std::span<const float> expected, std::size_t step = 1) {
  float largest = 0;
  for (std::size_t i = 0; i < expected.size(); ++i)
    largest = std::max(largest, std::abs(vector[i * step] - expected[i]));
  return largest;
}

}  // namespace

TEST_CASE("embedding: a synonym is found only with the model, in a changed schema too") {
  ScratchSearchSettings settings;
  settings.model = downloaded_model("english");
  if (settings.model.empty()) return;
  schema_index::Interpreter interpreter(settings);
  sql::Catalog catalog;
  const auto add = [&](const std::string& name) {
    catalog.add(std::make_shared<sql::Table>(sql::Table{.id = {"shop", name}, .columns = {{"id"}, {"name"}}}));
  };
  const auto best_for = [&](std::string_view text) {
    const auto index =
        std::make_shared<const schema_index::Index>(catalog, sql::Policy(PolicySettings{}, "shop", sql::Dialect{}));
    schema_index::Question question = index->read(text);
    REQUIRE(index->search(question, 1).tables.empty());
    const auto outcome = interpreter.interpret(index, question, std::chrono::minutes(1), ample_time());
    CHECK(outcome.notice.empty());
    CHECK_FALSE(outcome.is_building);
    return index->search(question, 1).tables.at(0).table->id.name;
  };
  for (const char* name : {"invoices", "physicians", "warehouses"}) add(name);
  CHECK(best_for("How many doctors are there?") == "physicians");
  add("vehicles");
  CHECK(best_for("Which cars do we have?") == "vehicles");
}

TEST_CASE("embedding: local models give the tokens and vectors of sentence-transformers") {
  const std::string name = GENERATE("english", "multilingual");
  ScratchSearchSettings settings;
  settings.model = downloaded_model(name);
  if (settings.model.empty()) return;
  const schema_index::ModelFolder folder = schema_index::read_model_folder(settings.model);
  const auto embedder = schema_index::open_embedder(settings, {}, ignore_progress);
  std::vector<std::string> texts;
  std::vector<std::vector<float>> expected;
  for (const std::string& line :
       split(read_text_file(SQLSCOUT_SOURCE_DIR "/tests/schema_index/embedding_reference/expected.jsonl"), '\n')) {
    const auto reference = nlohmann::json::parse(line);
    if (reference["model"] != name) continue;
    texts.push_back(reference["text"]);
    expected.push_back(reference["every_16th"]);
    INFO(name << ": " << texts.back());
    CHECK(folder.tokenizer->encode(texts.back(), folder.max_tokens) == reference["ids"].get<std::vector<int>>());
  }
  REQUIRE(texts.size() > 10);

  // One by one, while another thread embeds them together.
  auto background = std::async(std::launch::async, [&] { return embedder->embed_schema(texts, {}); });
  for (std::size_t i = 0; i < texts.size(); ++i) {
    INFO(name << ": " << texts[i]);
    const schema_index::Vectors alone = embedder->embed_question({&texts[i], 1}, ample_time());
    REQUIRE(alone.width == 384);
    CHECK(largest_difference(alone[0], expected[i], 16) < 2e-5);
  }
  const schema_index::Vectors together = background.get();
  for (std::size_t i = 0; i < texts.size(); ++i) CHECK(largest_difference(together[i], expected[i], 16) < 2e-5);
  CHECK(embedder->embed_schema(texts, {}).values == together.values);

  CHECK(embedder->embed_question({}, ample_time()).values.empty());
  CHECK(embedder->embed_question(std::vector{std::string("\xFF\xC3\0x", 4)}, ample_time()).values.size() == 384);
  CHECK(embedding_failure([&] { embedder->embed_question(texts, Deadline::after({})); }).contains("out of time"));
}

TEST_CASE("embedding: a folder that would be run wrongly is refused, with the reason") {
  const std::filesystem::path model = downloaded_model("english");
  if (model.empty()) return;
  const auto changed = [&](const char* key, const nlohmann::json& value) {
    auto config = nlohmann::json::parse(read_text_file(model / "config.json"));
    config[key] = value;
    return config.dump();
  };
  const std::vector<std::array<std::string, 3>> cases{
      {"config.json", changed("model_type", "mpnet"), "another architecture"},
      {"config.json", changed("num_attention_heads", 0), "out of range"},
      {"config.json", changed("num_hidden_layers", 7), "no tensor encoder.layer.6"},
      {"config.json", changed("vocab_size", 100), "belongs to another model"},
      {"config.json", "{", "config.json is not as expected"},
      {"model.safetensors", "version https://git-lfs.github.com/spec/v1", "not a whole safetensors file"},
      {"model.safetensors", "", "not a whole safetensors file"},
      {"vocab.txt", "a\nb\n", "lacks [CLS]"},
      {"sentencepiece.bpe.model", "a", "not a SentencePiece model"},
      {"1_Pooling/config.json", R"({"pooling_mode_max_tokens": true})", "pools by neither"},
      {"2_Dense/config.json", "{}", "dense layer"}};
  for (const auto& [name, content, reason] : cases) {
    ScratchSearchSettings settings;
    settings.model = settings.cache_folder;
    const std::filesystem::path folder = settings.model;
    for (const char* file : {"config.json", "vocab.txt", "model.safetensors"}) {
      if (file != name) std::filesystem::create_symlink(std::filesystem::absolute(model / file), folder / file);
    }
    std::filesystem::create_directories((folder / name).parent_path());
    std::ofstream(folder / name) << content;
    const std::string failure = embedding_failure([&] { schema_index::open_embedder(settings, {}, ignore_progress); });
    INFO(failure);
    CHECK(failure.contains(reason));
  }
  CHECK(embedding_failure([] {
          schema_index::open_embedder({.model = "englsh"}, {}, ignore_progress);
        }).contains("must be none, english"));
}

}  // namespace sqlscout::test
