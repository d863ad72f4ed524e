#include "support/settings_dsn.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace sqlscout {
namespace {

// Text with a "%" that starts no escape was never encoded, and is returned whole.
std::string decode_url_part(std::string_view text) {
  std::string decoded;
  for (std::size_t i = 0; i < text.size(); ++i) {
    auto byte = static_cast<unsigned char>(text[i]);
    if (byte == '%') {
      const std::string_view digits = text.substr(i + 1, 2);
      if (std::from_chars(digits.data(), digits.data() + digits.size(), byte, 16).ptr - digits.data() != 2) {
        return std::string(text);
      }
      i += 2;
    }
    decoded += static_cast<char>(byte);
  }
  return decoded;
}

// Shortens `text` to what precedes the separator at `position`, and returns what follows it.
std::string_view cut_url_at(std::string_view& text, std::size_t position) {
  if (position == std::string_view::npos) return {};
  const std::string_view rest = text.substr(position + 1);
  text = text.substr(0, position);
  return rest;
}

}  // namespace

std::optional<std::map<std::string, std::string>> split_dsn(std::string_view url) {
  url = trim(url);
  const std::size_t scheme_end = url.find("://");
  // "mysql+pymysql" names a driver as well.
  const std::string scheme = to_lower(url.substr(0, std::min(scheme_end, url.find('+'))));
  if (scheme_end == std::string_view::npos || (scheme != "mysql" && scheme != "mariadb")) return std::nullopt;

  std::map<std::string, std::string> parts;
  const auto add = [&](const std::string& key, std::string_view value) {
    if (!value.empty()) parts[key] = decode_url_part(value);
  };
  std::string_view host = url.substr(scheme_end + 3);
  if (host.contains('@')) {
    std::string_view user = host;
    host = cut_url_at(user, user.rfind('@'));
    add("password", cut_url_at(user, user.find(':')));
    add("user", user);
  }
  for (const std::string& option : split(cut_url_at(host, host.find('?')), '&')) {
    std::string_view name = option;
    const std::string_view value = cut_url_at(name, name.find('='));
    std::string key = to_lower(name);
    std::ranges::replace(key, '-', '_');
    // An option that was ignored could be one that asks for encryption.
    if (key != "ssl_mode" && key != "ssl_ca" && key != "socket") return std::nullopt;
    add(key, value);
  }
  add("database", cut_url_at(host, host.find('/')));
  add("port", cut_url_at(host, host.find(':', host.starts_with('[') ? host.find(']') : 0)));
  if (host.starts_with('[') != host.ends_with(']')) return std::nullopt;
  parts["host"] = decode_url_part(host.starts_with('[') ? host.substr(1, host.size() - 2) : host);
  return parts;
}

}  // namespace sqlscout
