#include "schema_index/embeddings/sha256.hpp"

#include <openssl/evp.h>
#include <openssl/sha.h>

#include <array>
#include <fstream>
#include <memory>

#include "support/error.hpp"

namespace sqlscout::schema_index {

std::string sha256(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  EVP_Digest(bytes.data(), bytes.size(), digest.data(), nullptr, EVP_sha256(), nullptr);
  return {digest.begin(), digest.end()};
}

std::string sha256_of_file(const std::string& path, const std::stop_token& stop) {
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  EVP_DigestInit(context.get(), EVP_sha256());
  std::ifstream file(path, std::ios::binary);
  for (std::string block(1 << 20, '\0'); file;) {
    if (stop.stop_requested()) fail(ErrorKind::cancelled, "Cancelled.");
    file.read(block.data(), std::ssize(block));
    EVP_DigestUpdate(context.get(), block.data(), static_cast<std::size_t>(file.gcount()));
  }
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  EVP_DigestFinal(context.get(), digest.data(), nullptr);
  std::string hexadecimal;
  for (const unsigned char byte : digest) hexadecimal += fmt::format("{:02x}", byte);
  return hexadecimal;
}

}  // namespace sqlscout::schema_index
