// The zip of XML parts that an xlsx file is.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <pugixml.hpp>
#include <string>
#include <string_view>

struct zip;

namespace sqlscout::host {

class Package {
 public:
  struct Relation {
    std::string type;  // The last word of its address, which the strict and the usual dialect share.
    std::string part;
  };

  // `bytes` must outlive the package.
  explicit Package(std::string_view bytes);

  // Unpacked, as the zip declares it. No more than that is ever read.
  [[nodiscard]] std::size_t size_of(const std::string& part) const;
  pugi::xml_document read(const std::string& part);
  // By id. With "", the package's own.
  std::map<std::string, Relation> relations_of(const std::string& part);

 private:
  std::unique_ptr<zip, void (*)(zip*)> archive_;
  std::size_t room_;  // How many more bytes may be unpacked.
};

// Writers choose their own namespace prefixes, so these look at the rest of a name.
bool is_called(pugi::xml_node node, std::string_view name);
pugi::xml_node child_called(pugi::xml_node parent, std::string_view name);
pugi::xml_attribute attribute_called(pugi::xml_node node, std::string_view name);

}  // namespace sqlscout::host
