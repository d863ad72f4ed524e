#include "cli/demo_database.hpp"

#include <filesystem>

#include "db/private_server.hpp"
#include "support/embedded.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace sqlscout::cli {

namespace {

// In the server's folder, which goes when the server does.
std::string beside_socket(const std::string& socket, std::string_view path) {
  return std::filesystem::path(socket).parent_path() / path;
}

}  // namespace

std::string demo_notes_folder(const Login& login) { return beside_socket(login.socket, "notes"); }

DemoDatabase::DemoDatabase() : keeper_([this](const std::stop_token& stop) { keep_server(stop); }) {}

Login DemoDatabase::login(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, stop, [this] { return login_ || failure_; });
  if (failure_) std::rethrow_exception(failure_);
  if (!login_) fail(ErrorKind::cancelled, "The call was cancelled while the demo database was starting.");
  return *login_;
}

void DemoDatabase::keep_server(const std::stop_token& stop) {
  try {
    const bool only_mysql = !find_program("mariadbd") && find_program("mysqld");
    const db::PrivateServer server({.program = only_mysql ? "mysqld" : "mariadbd"});
    db::AdminSession session = server.connect();  // One for all files, since they share its variables.
    for (const EmbeddedFile& file : embedded_demo()) {
      if (stop.stop_requested()) return;
      if (file.path.ends_with(".sql")) {
        session.run(file.text);
      } else {
        write_new_file(beside_socket(server.socket(), file.path), file.text);
      }
    }
    std::unique_lock lock(mutex_);
    login_ = Login{.socket = server.socket(), .user = "demo"};
    changed_.notify_all();
    changed_.wait(lock, stop, [] { return false; });
  } catch (const std::exception&) {
    const std::scoped_lock lock(mutex_);
    failure_ = std::current_exception();
    changed_.notify_all();
  }
}

}  // namespace sqlscout::cli
