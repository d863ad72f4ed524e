// Everything that a user can set. The initialisers here are the defaults; settings_table.cpp gives each field its
// variable, flag, key in sqlscout.toml and line in the docs.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace sqlscout {

enum class SslMode : std::uint8_t { disabled, preferred, required, verify_ca, verify_identity };

struct Login {
  std::string host;
  std::optional<std::uint16_t> port;  // A port means TCP, for "localhost" too.
  std::string socket;
  std::string user;
  std::string password;
  std::string database;
  std::optional<SslMode> ssl_mode;  // Unset: required, unless the server is on this machine.
  std::string ssl_ca;
  std::string time_zone;  // Empty: the server's.
};

struct Limits {
  std::size_t max_rows = 200;
  std::size_t max_result_bytes = 24'000;
  std::chrono::milliseconds timeout = std::chrono::seconds(15);
  std::size_t max_scan_rows = 100'000'000;
  std::size_t max_connections = 4;
};

struct PolicySettings {
  std::vector<std::string> databases;
  std::vector<std::string> tables;
  std::vector<std::string> columns;
  std::vector<std::string> protect{"secrets"};
  std::map<std::string, std::string> row_filters;
  std::vector<std::string> functions;
  std::vector<std::string> trusted_views;
};

// The budget for reading what text columns hold.
struct ValueSettings {
  std::size_t rows = 20'000;
  std::chrono::milliseconds time = std::chrono::seconds(60);
};

// One database server, and what callers may do with it.
struct SourceSettings {
  Login login;
  Limits limits;
  PolicySettings policy;
  ValueSettings values;
  std::string notes_folder;
};

enum class ModelApi : std::uint8_t { chat, responses, anthropic };

struct ModelSettings {
  std::string name;
  std::string openai_base_url;
  std::string openai_api_key;
  std::string anthropic_base_url;
  std::string anthropic_api_key;
  std::optional<ModelApi> api;  // Unset: follows from the model's name and the addresses given.
  std::string options;          // A JSON object, added to each request.
  std::string fast_name;
  std::string strong_name;
  std::string reviewer_name;
  std::size_t context_tokens = 32'000;
  std::size_t ask_tokens = 500'000;
  std::chrono::milliseconds ask_timeout = std::chrono::minutes(10);
};

struct SearchSettings {
  std::string model = "none";
  std::string base_url;
  std::string api_key;
  std::string rerank_url;
  std::string rerank_model;
  std::string rerank_api_key;
  std::string hub_url = "https://huggingface.co";
  std::string cache_folder;  // Empty: the user's own.
};

enum class AuditMode : std::uint8_t { on, required, off };

struct AuditSettings {
  AuditMode mode = AuditMode::on;
  std::string file;  // Empty: in the user's state folder.
};

struct Settings {
  SourceSettings source;
  SearchSettings search;
  ModelSettings model;
  AuditSettings audit;
  std::string prompts_folder;
  std::string log_level = "info";
};

}  // namespace sqlscout
