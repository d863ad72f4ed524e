#include "schema_index/embeddings/model_folder.hpp"

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "support/error.hpp"
#include "support/files.hpp"

namespace sqlscout::schema_index {
namespace {

// Time grows with length, and a table's first columns say most about it.
constexpr std::size_t most_tokens = 128;

class ModelFolderReader {
 public:
  explicit ModelFolderReader(std::string folder) : folder_(std::move(folder)) {}

  ModelFolder read() {
    try {
      ModelFolder model{.shape = shape(), .weights_path = file("model.safetensors"), .tokenizer = tokenizer()};
      if (model.tokenizer->size() > model.shape.vocabulary) refuse("its tokenizer belongs to another model");
      const auto trained = optional_json("sentence_bert_config.json").value("max_seq_length", most_tokens);
      model.max_tokens = std::min({most_tokens, model.shape.positions, trained});
      if (model.max_tokens < 3) refuse("it takes no tokens");
      model.pools_first_token = pools_first_token();
      model.identity = fmt::format("{} tokens {}", model.max_tokens, identity_);
      return model;
    } catch (const nlohmann::json::exception& error) {
      refuse(fmt::format("{} is not as expected ({})", last_json_, error.what()));
    }
  }

 private:
  EncoderShape shape() {
    const nlohmann::json config = json("config.json");
    if (config.value("model_type", "") != "bert" || config.value("hidden_act", "gelu") != "gelu" ||
        config.value("position_embedding_type", "absolute") != "absolute") {
      refuse("config.json describes another architecture");
    }
    const auto size = [&](const char* key) {
      constexpr std::size_t largest = 10'000'000;
      const auto value = config.at(key).get<std::size_t>();
      if (value == 0 || value > largest) refuse(fmt::format("{} in config.json is out of range", key));
      return value;
    };
    if (size("hidden_size") % size("num_attention_heads") != 0) refuse("its attention heads do not divide its width");
    return {.vocabulary = size("vocab_size"),
            .positions = size("max_position_embeddings"),
            .token_types = size("type_vocab_size"),
            .width = size("hidden_size"),
            .inner_width = size("intermediate_size"),
            .heads = size("num_attention_heads"),
            .layers = size("num_hidden_layers"),
            .epsilon = config.value("layer_norm_eps", 1e-12F)};
  }

  std::unique_ptr<Tokenizer> tokenizer() {
    if (has("sentencepiece.bpe.model")) return open_sentence_piece(file("sentencepiece.bpe.model"));
    if (!has("vocab.txt")) refuse("it has neither vocab.txt nor sentencepiece.bpe.model");
    nlohmann::json config = optional_json("tokenizer_config.json");
    const bool lower_case = config.value("do_lower_case", true);
    const bool strip_accents = config["strip_accents"].is_null() ? lower_case : config["strip_accents"].get<bool>();
    const bool lowered_first = optional_json("sentence_bert_config.json").value("do_lower_case", false);
    return open_word_piece(file("vocab.txt"), {lower_case || lowered_first, strip_accents});
  }

  bool pools_first_token() {
    if (has("2_Dense")) refuse("it has a dense layer after pooling");
    const nlohmann::json pooling = optional_json("1_Pooling/config.json");
    std::vector<std::string> modes;
    if (pooling.contains("pooling_mode")) modes.push_back(pooling.at("pooling_mode").get<std::string>());
    for (const auto& [key, value] : pooling.items()) {
      if (key.starts_with("pooling_mode_") && value == true) modes.push_back(key.substr(key.find("mode_") + 5));
    }
    const std::string mode = modes.empty() ? "mean" : modes.front();
    const bool first_token = mode == "cls" || mode == "cls_token";
    if (modes.size() > 1 || !(first_token || mode == "mean" || mode == "mean_tokens")) {
      refuse("it pools by neither the mean nor the first token");
    }
    return first_token;
  }

  [[nodiscard]] bool has(const std::string& name) const { return std::filesystem::exists(folder_ / name); }

  std::string file(const std::string& name) {
    const std::filesystem::path path = folder_ / name;
    if (!std::filesystem::is_regular_file(path)) refuse("it has no " + name);
    identity_ += fmt::format("{} {} {}\n", std::filesystem::canonical(path).string(), std::filesystem::file_size(path),
                             std::filesystem::last_write_time(path).time_since_epoch().count());
    return path;
  }

  nlohmann::json json(const std::string& name) {
    last_json_ = name;
    return nlohmann::json::parse(read_text_file(file(name)));
  }

  nlohmann::json optional_json(const std::string& name) { return has(name) ? json(name) : nlohmann::json::object(); }

  [[noreturn]] void refuse(std::string_view reason) const {
    fail(ErrorKind::configuration,
         "Cannot run the model in {}: {}. Choose a sentence-transformers model of the BERT kind, or serve this one "
         "and set SQLSCOUT_SEARCH_MODEL=openai:NAME.",
         folder_.string(), reason);
  }

  std::filesystem::path folder_;
  std::string identity_;
  std::string last_json_;
};

}  // namespace

ModelFolder read_model_folder(const std::string& folder) { return ModelFolderReader(folder).read(); }

}  // namespace sqlscout::schema_index
