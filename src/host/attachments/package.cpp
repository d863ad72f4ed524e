#include "host/attachments/package.hpp"

#include <zip.h>

#include <algorithm>
#include <filesystem>

#include "support/error.hpp"

namespace sqlscout::host {
namespace {

constexpr std::size_t mebibyte = std::size_t{1} << 20U;
constexpr std::size_t max_unpacked = 128 * mebibyte;
// Workbooks pack to between a fifth and a thirtieth; a zip bomb, to a thousandth.
constexpr std::size_t max_ratio = 200;

[[noreturn]] void fail_as_damaged(std::string_view cause) {
  fail(ErrorKind::invalid_argument, "it is damaged ({}). Open it in a spreadsheet and save it again.", cause);
}

zip* open_archive(std::string_view bytes) {
  zip_source_t* const source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
  zip* const archive = zip_open_from_source(source, ZIP_RDONLY, nullptr);
  if (archive == nullptr) {
    zip_source_free(source);
    fail_as_damaged("its zip directory cannot be read");
  }
  return archive;
}

std::string_view without_prefix(std::string_view name) { return name.substr(name.find(':') + 1); }

}  // namespace

Package::Package(std::string_view bytes)
    : archive_(open_archive(bytes), zip_discard),
      room_(std::clamp(bytes.size() * max_ratio, 4 * mebibyte, max_unpacked)) {}

std::size_t Package::size_of(const std::string& part) const {
  zip_stat_t facts{};
  if (zip_stat(archive_.get(), part.c_str(), ZIP_FL_NOCASE, &facts) != 0) fail_as_damaged(part + " is missing");
  if (facts.encryption_method != ZIP_EM_NONE) {
    fail(ErrorKind::invalid_argument, "it is encrypted. Save a copy without the password.");
  }
  return facts.size;
}

pugi::xml_document Package::read(const std::string& part) {
  const std::size_t size = size_of(part);
  if (size > room_) {
    fail(
        ErrorKind::invalid_argument,
        "it unpacks to more than {} MiB, or {} times its size. Save the rows that matter as a smaller file, or as CSV.",
        max_unpacked / mebibyte, max_ratio);
  }
  room_ -= size;
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen(archive_.get(), part.c_str(), ZIP_FL_NOCASE),
                                                                zip_fclose);
  std::string xml(size, '\0');
  // The second read reaches the end, where libzip checks the checksum.
  if (char beyond = 0;
      !file || zip_fread(file.get(), xml.data(), size) != std::ssize(xml) || zip_fread(file.get(), &beyond, 1) != 0) {
    fail_as_damaged(part + " cannot be unpacked");
  }
  pugi::xml_document document;
  if (!document.load_buffer(xml.data(), size,
                            pugi::parse_default | pugi::parse_ws_pcdata_single | pugi::parse_embed_pcdata)) {
    fail_as_damaged(part + " is not XML");
  }
  return document;
}

std::map<std::string, Package::Relation> Package::relations_of(const std::string& part) {
  const std::filesystem::path path = "/" + part;
  const std::filesystem::path folder = path.parent_path();
  const std::string list = (folder / "_rels" / path.filename()).relative_path().string() + ".rels";
  std::map<std::string, Relation> relations;
  if (zip_name_locate(archive_.get(), list.c_str(), ZIP_FL_NOCASE) < 0) return relations;
  const pugi::xml_document document = read(list);
  for (const pugi::xml_node relation : document.document_element()) {
    const std::string type = relation.attribute("Type").value();
    relations[relation.attribute("Id").value()] = {
        type.substr(type.rfind('/') + 1),
        (folder / relation.attribute("Target").value()).lexically_normal().relative_path()};
  }
  return relations;
}

bool is_called(pugi::xml_node node, std::string_view name) { return without_prefix(node.name()) == name; }

pugi::xml_node child_called(pugi::xml_node parent, std::string_view name) {
  return parent.find_child([&](pugi::xml_node child) { return is_called(child, name); });
}

pugi::xml_attribute attribute_called(pugi::xml_node node, std::string_view name) {
  return node.find_attribute([&](pugi::xml_attribute attribute) { return without_prefix(attribute.name()) == name; });
}

}  // namespace sqlscout::host
