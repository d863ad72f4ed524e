// An unguarded connection for setting up a PrivateServer. It is never opened on a user's server. One thread at a time.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace sqlscout::db {

class AdminSession {
 public:
  using Rows = std::vector<std::vector<std::string>>;

  AdminSession(AdminSession&&) noexcept;
  AdminSession& operator=(AdminSession&&) noexcept;
  ~AdminSession();

  // Runs statements separated by semicolons, and returns the rows of the last that has a result. NULL reads "NULL".
  Rows run(std::string_view script);

 private:
  friend class PrivateServer;
  AdminSession(const std::string& socket, const std::string& password);

  struct Client;
  std::unique_ptr<Client> client_;
};

}  // namespace sqlscout::db
