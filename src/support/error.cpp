#include "support/error.hpp"

namespace sqlscout {

std::string_view name_of(ErrorKind kind) {
  switch (kind) {
    case ErrorKind::syntax: return "syntax";
    case ErrorKind::unknown_table: return "unknown_table";
    case ErrorKind::unknown_column: return "unknown_column";
    case ErrorKind::invalid_query: return "invalid_query";
    case ErrorKind::refused: return "refused";
    case ErrorKind::too_expensive: return "too_expensive";
    case ErrorKind::invalid_argument: return "invalid_argument";
    case ErrorKind::configuration: return "configuration";
    case ErrorKind::access_denied: return "access_denied";
    case ErrorKind::connection: return "connection";
    case ErrorKind::timeout: return "timeout";
    case ErrorKind::cancelled: return "cancelled";
    case ErrorKind::model: return "model";
    case ErrorKind::internal: break;
  }
  return "internal";
}

}  // namespace sqlscout
