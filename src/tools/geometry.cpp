#include "tools/geometry.hpp"

#include <fmt/core.h>

#include <array>
#include <bit>
#include <cstdint>
#include <iterator>

namespace sqlscout::tools {
namespace {

// Well-known binary to well-known text, as OGC Simple Features defines both.
class WkbReader {
 public:
  WkbReader(std::string_view bytes, std::string& out, std::size_t stop_at)
      : bytes_(bytes), out_(out), stop_at_(stop_at) {}

  bool read() {
    fmt::format_to(std::back_inserter(out_), "SRID={};", integer(4));
    geometry(true, 0);
    return !malformed_ && (bytes_.empty() || out_.size() > stop_at_);
  }

 private:
  enum Type : std::uint8_t { point = 1, line, polygon, multi_point, multi_line, multi_polygon, collection };
  static constexpr int deepest = 32;

  std::uint64_t integer(std::size_t size) {
    malformed_ = malformed_ || bytes_.size() < size;
    if (malformed_) return 0;
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < size; ++i) {
      value = value << 8U | static_cast<unsigned char>(bytes_[little_endian_ ? size - 1 - i : i]);
    }
    bytes_.remove_prefix(size);
    return value;
  }

  void coordinates() {
    const auto x = std::bit_cast<double>(integer(8));
    const auto y = std::bit_cast<double>(integer(8));
    fmt::format_to(std::back_inserter(out_), "{} {}", x, y);
  }

  template <class ReadOne>
  void list(ReadOne read_one) {
    const std::uint64_t count = integer(4);
    out_ += count == 0 ? " EMPTY" : "(";
    for (std::uint64_t i = 0; i < count && !malformed_ && out_.size() <= stop_at_; ++i) {
      read_one();
      out_ += i + 1 < count ? ',' : ')';
    }
  }

  void geometry(bool named, int depth) {
    static constexpr std::array<std::string_view, collection> names{
        "POINT", "LINESTRING", "POLYGON", "MULTIPOINT", "MULTILINESTRING", "MULTIPOLYGON", "GEOMETRYCOLLECTION"};
    little_endian_ = integer(1) == 1;
    const std::uint64_t type = integer(4);
    malformed_ = malformed_ || type < point || type > collection || depth > deepest;
    if (malformed_) return;
    if (named) out_ += names.at(type - 1);
    const auto points = [this] { list([this] { coordinates(); }); };
    switch (type) {
      case point:
        out_ += '(';
        coordinates();
        out_ += ')';
        break;
      case line: points(); break;
      case polygon: list(points); break;
      default: list([&] { geometry(type == collection, depth + 1); });
    }
  }

  std::string_view bytes_;
  std::string& out_;
  std::size_t stop_at_;
  bool little_endian_ = true;
  bool malformed_ = false;
};

}  // namespace

bool append_geometry(std::string& out, std::string_view stored, std::size_t most) {
  const std::size_t start = out.size();
  if (WkbReader(stored, out, start + most).read()) return true;
  out.resize(start);
  return false;
}

}  // namespace sqlscout::tools
