#include "host/mcp_config.hpp"

#include <cstdlib>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/log.hpp"
#include "support/terminal.hpp"
#include "support/text.hpp"

namespace sqlscout::host {
namespace {

using ConfigJson = nlohmann::ordered_json;

// Reads one server's entry. Its errors name the file and the server, and never quote a value: it may be a password.
class EntryReader {
 public:
  EntryReader(const std::string& path, const std::string& name) : path_(path), name_(name) {}

  [[nodiscard]] Command command(const ConfigJson& entry) const {
    if (!entry.contains("command")) complain("has no \"command\". Add the program to start");
    Command command{.arguments = {text(entry["command"], "\"command\"")}};
    if (entry.contains("args")) {
      if (!entry["args"].is_array()) complain("needs a list for \"args\"");
      for (const ConfigJson& argument : entry["args"]) command.arguments.push_back(text(argument, "each of \"args\""));
    }
    if (entry.contains("env")) {
      if (!entry["env"].is_object()) complain("needs an object for \"env\"");
      for (const auto& [name, value] : entry["env"].items())
        command.environment[name] = value.is_null() ? "" : text(value, name);
    }
    for (const char* key : {"cwd", "envFile"}) {
      if (entry.contains(key))
        complain(fmt::format("uses \"{}\", which is not supported. Use full paths and \"env\"", key));
    }
    return command;
  }

 private:
  [[noreturn]] void complain(std::string_view problem) const {
    fail(ErrorKind::configuration, "In {}, the server \"{}\" {}.", path_, name_, problem);
  }

  [[nodiscard]] std::string text(const ConfigJson& value, std::string_view what) const {
    if (value.is_number() || value.is_boolean()) return value.dump();
    if (!value.is_string()) complain(fmt::format("needs a string for {}", what));
    std::string_view rest = value.get_ref<const std::string&>();
    std::string expanded;
    for (auto open = rest.find("${"); open != std::string_view::npos; open = rest.find("${")) {
      const auto close = rest.find('}', open);
      if (close == std::string_view::npos) break;
      expanded.append(rest.substr(0, open)).append(variable(std::string(rest.substr(open + 2, close - open - 2))));
      rest.remove_prefix(close + 1);
    }
    return expanded.append(rest);
  }

  [[nodiscard]] std::string variable(const std::string& reference) const {
    if (reference == "workspaceFolder") {
      const auto folder = std::filesystem::absolute(path_).lexically_normal().parent_path();
      return folder.filename() == ".vscode" || folder.filename() == ".cursor" ? folder.parent_path() : folder;
    }
    if (reference.starts_with("input:")) {
      complain(fmt::format("asks for ${{{}}}, which only an editor can prompt for. Use ${{env:NAME}}", reference));
    }
    const auto fallback = reference.find(":-");
    std::string name = reference == "userHome" ? "HOME" : reference.substr(0, fallback);
    if (name.starts_with("env:")) name.erase(0, 4);
    if (const char* const value = std::getenv(name.c_str())) return value;
    if (fallback != std::string::npos) return reference.substr(fallback + 2);
    complain(fmt::format("uses the variable {}, which is not set. Set it", name));
  }

  const std::string& path_;
  const std::string& name_;
};

ConfigJson parse_config(const std::string& path) {
  const std::string text = read_text_file(path);
  if (trim(text).empty()) return {};
  const auto refuse_depth = [&](int depth, ConfigJson::parse_event_t, ConfigJson&) {
    constexpr int max_depth = 100;
    if (depth > max_depth)
      fail(ErrorKind::configuration, "{} is nested over {} deep. Check that it is an mcp.json.", path, max_depth);
    return true;
  };
  try {
    return ConfigJson::parse(text, refuse_depth, /*allow_exceptions=*/true, /*ignore_comments=*/true);
  } catch (const ConfigJson::parse_error& error) {
    // The library's message quotes the text, which may be a password.
    const std::string_view before = std::string_view(text).substr(0, error.byte - 1);
    fail(ErrorKind::configuration,
         "{} is not valid JSON at line {}. Look for a stray comma, quote or ``` there or just above.", path,
         std::ranges::count(before, '\n') + 1);
  } catch (const ConfigJson::out_of_range&) {
    fail(ErrorKind::configuration, "{} holds a number that is too large. Put it in quotes.", path);
  }
}

}  // namespace

std::vector<ServerEntry> read_mcp_config(const std::string& path) {
  const ConfigJson config = parse_config(path);
  const auto servers = config.find(config.contains("mcpServers") ? "mcpServers" : "servers");
  if (servers == config.end() || !servers->is_object()) {
    fail(ErrorKind::configuration, R"({} names no servers. Write {{"mcpServers": {{"db": {{"command": "..."}}}}}}.)",
         path);
  }
  std::vector<ServerEntry> entries;
  for (const auto& [name, entry] : servers->items()) {
    if (entry.contains("disabled") && entry["disabled"] == true) continue;
    if (entry.contains("url") || entry.contains("httpUrl")) {
      log::warning(
          fmt::format("Leaving out the server \"{}\": only servers on stdio are supported.", terminal_line(name)));
    } else {
      entries.push_back({name, EntryReader(path, name).command(entry)});
    }
  }
  if (entries.empty()) fail(ErrorKind::configuration, "{} has no enabled server with a \"command\". Add one.", path);
  return entries;
}

}  // namespace sqlscout::host
