#include "support/settings_table.hpp"

#include <algorithm>

#include "support/settings_dsn.hpp"
#include "support/settings_fields.hpp"

namespace sqlscout {
namespace {

// A URL here would carry its password into every message that names the host.
SettingField host_field() {
  const auto parse = [](std::string_view value) {
    // An IPv6 address has at least two colons.
    const bool has_more = value.find_first_of("/@") != std::string_view::npos || std::ranges::count(value, ':') == 1;
    return has_more ? std::nullopt : std::optional(std::string(trim(value)));
  };
  return fields::custom(
      &Login::host, SettingField::Shape::single,
      "a host name or address (a port goes in MYSQL_PORT, a URL in MYSQL_DSN, a socket in MYSQL_SOCKET)", parse,
      std::identity());
}

// Sets the settings that the URL has parts for, and so has no value of its own.
SettingField dsn_field() {
  const auto parse = [](Settings& settings, std::string_view url) {
    const auto parts = split_dsn(url);
    if (!parts) return false;
    // The URL says where the server is, whatever a weaker source said.
    settings.source.login.port.reset();
    settings.source.login.socket.clear();
    return std::ranges::all_of(settings_table(), [&](const Setting& setting) {
      const auto part = parts->find(std::string(setting.key));
      return part == parts->end() || setting.field.parse(settings, part->second);
    });
  };
  return {SettingField::Shape::single,
          "a URL like mysql://user:password@host:3306/database?ssl-mode=REQUIRED (options: ssl-mode, ssl-ca, socket)",
          parse, [](const Settings&) { return std::string(); }};
}

// The fixed words may be in any letter case; a folder and a model's name keep theirs.
SettingField search_model_field() {
  const auto parse = [](std::string_view given) {
    std::string value(trim(given));
    const std::string lower = to_lower(value);
    if (lower == "none" || lower == "english" || lower == "multilingual") value = lower;
    if (lower.starts_with("openai:")) value.replace(0, value.find(':'), "openai");
    return std::optional(value);
  };
  return fields::custom(&SearchSettings::model, SettingField::Shape::single, "text", parse, std::identity());
}

std::vector<Setting> declare_settings() {
  using namespace fields;
  constexpr bool secret = true;
  return {
      // First, so that the single settings beside it can replace its parts.
      {"dsn", "MYSQL_DSN", dsn_field(), "The whole login as one mysql:// URL."},
      {"host", "MYSQL_HOST", host_field(), "The database server's name or address.", "localhost"},
      {"port", "MYSQL_PORT", number(&Login::port, std::uint16_t{1}, std::uint16_t{65'535}),
       "Its TCP port. A port means TCP, for localhost too.", "the client library's"},
      {"socket", "MYSQL_SOCKET", path(&Login::socket), "Its Unix socket.", "the client library's"},
      {"user", "MYSQL_USER", text(&Login::user), "The account to log in with.", "your login name"},
      {"password", "MYSQL_PASSWORD", text(&Login::password), "The account's password.", "none", secret},
      {"database", "MYSQL_DATABASE", text(&Login::database),
       "The default database and, unless SQLSCOUT_DATABASES is set, the only one in scope."},
      {"databases", "SQLSCOUT_DATABASES", list(&PolicySettings::databases),
       "The databases in scope; `*` stands for any characters, and `!name` leaves one out.",
       "the default database, or all but the system's"},
      {"tables", "SQLSCOUT_TABLES", list(&PolicySettings::tables),
       "The tables and views in scope, as `table` or `database.table`; `!pattern` leaves some out.", "all"},
      {"columns", "SQLSCOUT_COLUMNS", list(&PolicySettings::columns),
       "`!table.column` takes a column out of scope; `table.column` keeps only the listed ones of that table.", "all"},
      {"protect", "SQLSCOUT_PROTECT", list(&PolicySettings::protect),
       "Masked columns: the presets `secrets`, `personal` and `none`, `table.column` patterns, and `!table.column` to "
       "exempt one. Only `none` turns `secrets` off."},
      {"row_filters", "SQLSCOUT_ROW_FILTERS", table(&PolicySettings::row_filters),
       "For each table or pattern, a condition that holds wherever it is read."},
      {"functions", "SQLSCOUT_FUNCTIONS", list(&PolicySettings::functions), "Stored functions that queries may call."},
      {"trusted_views", "SQLSCOUT_TRUSTED_VIEWS", list(&PolicySettings::trusted_views),
       "Views that count as tables: what they read and call is not checked."},
      {"notes", "SQLSCOUT_NOTES", path(&SourceSettings::notes_folder), "The folder of the team's Markdown notes."},
      {"ssl_mode", "MYSQL_SSL_MODE",
       choice<SslMode>(&Login::ssl_mode, {"DISABLED", "PREFERRED", "REQUIRED", "VERIFY_CA", "VERIFY_IDENTITY"}),
       "Whether the connection is encrypted and the server verified.",
       "REQUIRED, unless the server is on this machine"},
      {"ssl_ca", "MYSQL_SSL_CA", path(&Login::ssl_ca), "The PEM file of the authority that signed its certificate."},
      {"time_zone", "SQLSCOUT_TIME_ZONE", text(&Login::time_zone),
       "The session's time zone, and so the meaning of \"today\".", "the server's"},
      {"max_rows", "SQLSCOUT_MAX_ROWS", number(&Limits::max_rows, 1UZ, 100'000'000UZ), "Rows in one reply."},
      {"max_result_bytes", "SQLSCOUT_MAX_RESULT_BYTES", number(&Limits::max_result_bytes, 500UZ, 1'000'000'000UZ),
       "Text in one reply, for every tool."},
      {"timeout", "SQLSCOUT_TIMEOUT", seconds(&Limits::timeout), "The time that one call may take."},
      {"max_scan_rows", "SQLSCOUT_MAX_SCAN_ROWS", number(&Limits::max_scan_rows, 1UZ, 1'000'000'000'000'000'000UZ),
       "Estimated rows examined, above which a query is refused."},
      {"max_connections", "SQLSCOUT_MAX_CONNECTIONS", number(&Limits::max_connections, 1UZ, 256UZ),
       "Connections for queries, opened when needed."},
      {"search_model", "SQLSCOUT_SEARCH_MODEL", search_model_field(),
       "The embedding model that lets search match by meaning: `none`, `english`, `multilingual`, a folder, or "
       "`openai:NAME`."},
      {"search_base_url", "SQLSCOUT_SEARCH_BASE_URL", text(&SearchSettings::base_url),
       "The OpenAI-compatible API for `openai:NAME`.", "OPENAI_BASE_URL, with its key"},
      {"search_api_key", "SQLSCOUT_SEARCH_API_KEY", text(&SearchSettings::api_key), "That API's key.", "none", secret},
      {"rerank_url", "SQLSCOUT_RERANK_URL", text(&SearchSettings::rerank_url),
       "The whole address of a rerank endpoint, which reorders the tables found."},
      {"rerank_model", "SQLSCOUT_RERANK_MODEL", text(&SearchSettings::rerank_model), "The model to ask there."},
      {"rerank_api_key", "SQLSCOUT_RERANK_API_KEY", text(&SearchSettings::rerank_api_key), "That endpoint's key.",
       "none", secret},
      {"hf_endpoint", "HF_ENDPOINT", text(&SearchSettings::hub_url),
       "The hub, or a mirror of it, that `english` and `multilingual` are downloaded from."},
      {"cache", "SQLSCOUT_CACHE", path(&SearchSettings::cache_folder), "The folder for search models and vectors.",
       "sqlscout in XDG_CACHE_HOME or ~/.cache"},
      {"profile_rows", "SQLSCOUT_PROFILE_ROWS", number(&ValueSettings::rows, 0UZ, 500'000UZ),
       "Rows read of each table to learn how its values are spelled; 0 turns this off."},
      {"profile_time", "SQLSCOUT_PROFILE_TIME", seconds(&ValueSettings::time),
       "The time that one background pass over the tables' values may take."},
      {"audit", "SQLSCOUT_AUDIT", choice<AuditMode>(&AuditSettings::mode, {"on", "required", "off"}),
       "Whether calls are logged. With `required`, a call that cannot be logged is not answered."},
      {"audit_file", "SQLSCOUT_AUDIT_FILE", path(&AuditSettings::file), "The audit log.",
       "sqlscout/audit.jsonl in XDG_STATE_HOME, or in ~/.local/state"},
      {"model", "SQLSCOUT_MODEL", text(&ModelSettings::name), "The model that the host asks."},
      {"openai_base_url", "OPENAI_BASE_URL", text(&ModelSettings::openai_base_url),
       "The address of an OpenAI-compatible API."},
      {"openai_api_key", "OPENAI_API_KEY", text(&ModelSettings::openai_api_key), "That API's key.", "none", secret},
      {"anthropic_base_url", "ANTHROPIC_BASE_URL", text(&ModelSettings::anthropic_base_url),
       "The address of an Anthropic-compatible API."},
      {"anthropic_api_key", "ANTHROPIC_API_KEY", text(&ModelSettings::anthropic_api_key), "That API's key.", "none",
       secret},
      {"model_api", "SQLSCOUT_MODEL_API", choice<ModelApi>(&ModelSettings::api, {"chat", "responses", "anthropic"}),
       "The API that models are asked through.", "by the model's name and the addresses set"},
      {"model_options", "SQLSCOUT_MODEL_OPTIONS", text(&ModelSettings::options),
       "A JSON object of the provider's own options, added to each request."},
      {"fast_model", "SQLSCOUT_FAST_MODEL", text(&ModelSettings::fast_name),
       "A model that screens questions and answers the simple ones."},
      {"strong_model", "SQLSCOUT_STRONG_MODEL", text(&ModelSettings::strong_name),
       "A model for hard questions, and after a failure."},
      {"reviewer_model", "SQLSCOUT_REVIEWER_MODEL", text(&ModelSettings::reviewer_name),
       "A model that checks the SQL against the question before it runs."},
      {"context_tokens", "SQLSCOUT_CONTEXT_TOKENS", number(&ModelSettings::context_tokens, 1000UZ, 100'000'000UZ),
       "The tokens that the model can read at once."},
      {"ask_tokens", "SQLSCOUT_ASK_TOKENS", number(&ModelSettings::ask_tokens, 1UZ, 1'000'000'000UZ),
       "The tokens, read and written, that the host may spend on one question."},
      {"ask_timeout", "SQLSCOUT_ASK_TIMEOUT", seconds(&ModelSettings::ask_timeout),
       "The time that the host may spend on one question."},
      {"prompts", "SQLSCOUT_PROMPTS", path(&Settings::prompts_folder),
       "A folder whose files replace those of the same name in prompts/."},
      {"log_level", "SQLSCOUT_LOG_LEVEL",
       choice<std::string>(&Settings::log_level, {"debug", "info", "warning", "error", "off"}),
       "How much is logged to stderr."},
  };
}

}  // namespace

std::string Setting::flag() const {
  std::string name = fmt::format("--{}", key);
  std::ranges::replace(name, '_', '-');
  return name;
}

std::span<const Setting> settings_table() {
  static const std::vector<Setting> table = declare_settings();
  return table;
}

}  // namespace sqlscout
