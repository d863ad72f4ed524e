#include "db/admin_session.hpp"

#include "db/client.hpp"
#include "support/error.hpp"

namespace sqlscout::db {
namespace {

AdminSession::Rows rows_as_text(MYSQL_RES* result) {
  AdminSession::Rows rows;
  while (MYSQL_ROW row = mysql_fetch_row(result)) {
    const unsigned long* const lengths = mysql_fetch_lengths(result);
    std::vector<std::string>& cells = rows.emplace_back();
    for (unsigned i = 0; i < mysql_num_fields(result); ++i) {
      cells.push_back(row[i] != nullptr ? std::string(row[i], lengths[i]) : "NULL");
    }
  }
  return rows;
}

}  // namespace

struct AdminSession::Client {
  Handle handle = new_handle();
};

AdminSession::AdminSession(const std::string& socket, const std::string& password)
    : client_(std::make_unique<Client>()) {
  MYSQL* const handle = client_->handle.get();
  if (mysql_real_connect(handle, "localhost", "root", password.c_str(), nullptr, 0, socket.c_str(),
                         CLIENT_MULTI_STATEMENTS) == nullptr) {
    fail(ErrorKind::connection, "Cannot reach the private database server: {}", mysql_error(handle));
  }
}

AdminSession::AdminSession(AdminSession&&) noexcept = default;
AdminSession& AdminSession::operator=(AdminSession&&) noexcept = default;
AdminSession::~AdminSession() = default;

AdminSession::Rows AdminSession::run(std::string_view script) {
  MYSQL* const handle = client_->handle.get();
  Rows rows;
  for (int status = mysql_real_query(handle, script.data(), script.size()); status == 0;
       status = mysql_next_result(handle)) {
    if (const ResultHandle result{mysql_store_result(handle)}) rows = rows_as_text(result.get());
    if (mysql_errno(handle) != 0) break;
  }
  if (mysql_errno(handle) != 0) {
    fail(ErrorKind::invalid_query, "The private database server reported error {}: {}", mysql_errno(handle),
         mysql_error(handle));
  }
  return rows;
}

}  // namespace sqlscout::db
