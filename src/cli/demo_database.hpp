// The demo's database server: started and filled in the background, and gone when this is destroyed.
#pragma once

#include <condition_variable>
#include <exception>
#include <mutex>
#include <optional>
#include <stop_token>
#include <thread>

#include "support/settings.hpp"

namespace sqlscout::cli {

// Where the demo with this login has put its notes.
std::string demo_notes_folder(const Login& login);

class DemoDatabase {
 public:
  DemoDatabase();

  // Waits until the data is in. Fails if the server did not start, or if `stop` comes first. Any thread may call it.
  Login login(const std::stop_token& stop);

 private:
  void keep_server(const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::optional<Login> login_;
  std::exception_ptr failure_;
  std::jthread keeper_;  // The server's process is tied to this thread.
};

}  // namespace sqlscout::cli
