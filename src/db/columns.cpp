#include "db/columns.hpp"

#include "support/text.hpp"

namespace sqlscout::db {
namespace {

constexpr unsigned binary_character_set = 63;
constexpr int vector_type = 242;  // MySQL 9's, which older headers lack.

std::pair<std::string_view, ValueKind> type_of(const MYSQL_FIELD& field) {
  using enum ValueKind;
  const auto text_or_bytes = [&](std::string_view text_name, std::string_view binary_name) {
    return field.charsetnr == binary_character_set ? std::pair(binary_name, binary) : std::pair(text_name, text);
  };
  if ((field.flags & ENUM_FLAG) != 0) return {"enum", text};
  if ((field.flags & SET_FLAG) != 0) return {"set", text};
  switch (static_cast<int>(field.type)) {
    case MYSQL_TYPE_TINY: return {"tinyint", integer};
    case MYSQL_TYPE_SHORT: return {"smallint", integer};
    case MYSQL_TYPE_INT24: return {"mediumint", integer};
    case MYSQL_TYPE_LONG: return {"int", integer};
    case MYSQL_TYPE_LONGLONG: return {"bigint", integer};
    case MYSQL_TYPE_YEAR: return {"year", integer};
    case MYSQL_TYPE_DECIMAL:
    case MYSQL_TYPE_NEWDECIMAL: return {"decimal", decimal};
    case MYSQL_TYPE_FLOAT: return {"float", floating};
    case MYSQL_TYPE_DOUBLE: return {"double", floating};
    case MYSQL_TYPE_NEWDATE:
    case MYSQL_TYPE_DATE: return {"date", temporal};
    case MYSQL_TYPE_TIME: return {"time", temporal};
    case MYSQL_TYPE_DATETIME: return {"datetime", temporal};
    case MYSQL_TYPE_TIMESTAMP: return {"timestamp", temporal};
    case MYSQL_TYPE_BIT: return {"bit", bit};
    case MYSQL_TYPE_GEOMETRY: return {"geometry", geometry};
    case MYSQL_TYPE_JSON: return {"json", text};
    case MYSQL_TYPE_NULL: return {"null", text};
    case vector_type: return {"vector", binary};
    case MYSQL_TYPE_STRING: return text_or_bytes("char", "binary");
    case MYSQL_TYPE_VARCHAR:
    case MYSQL_TYPE_VAR_STRING: return text_or_bytes("varchar", "varbinary");
    default: return text_or_bytes("text", "blob");
  }
}

}  // namespace

std::vector<ResultColumn> describe_columns(MYSQL_RES* result) {
  const std::span fields(mysql_fetch_fields(result), mysql_num_fields(result));
  std::vector<ResultColumn> columns;
  columns.reserve(fields.size());
  for (const MYSQL_FIELD& field : fields) {
    const auto [type, kind] = type_of(field);
    columns.push_back({.name = {field.name, field.name_length}, .type = std::string(type), .kind = kind});
  }
  return columns;
}

BitColumns::BitColumns(MYSQL_RES* result) {
  const std::span fields(mysql_fetch_fields(result), mysql_num_fields(result));
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (fields[i].type != MYSQL_TYPE_BIT || fields[i].length == 0 || fields[i].length > 64) continue;
    columns_.push_back({.position = i, .bits = fields[i].length, .computed = (fields[i].flags & BINARY_FLAG) != 0});
  }
}

void BitColumns::repair(std::span<Cell> cells) {
  for (Column& column : columns_) {
    const std::string_view sent = cells[column.position].value_or("");
    const auto number = parse_number<std::uint64_t>(sent);
    if (!number) continue;
    const std::size_t width = (column.bits + 7) / 8;
    const std::size_t bits_in_first_byte = column.bits - 8 * (width - 1);
    const bool fits_as_bytes = sent.size() == width && static_cast<unsigned>(sent[0]) >> bits_in_first_byte == 0;
    if (fits_as_bytes && !column.computed) continue;
    for (std::size_t i = 0; i < width; ++i) column.bytes.at(i) = static_cast<char>(*number >> (8 * (width - 1 - i)));
    cells[column.position] = std::string_view(column.bytes.data(), width);
  }
}

}  // namespace sqlscout::db
