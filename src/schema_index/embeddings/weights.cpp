#include "schema_index/embeddings/weights.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstring>
#include <nlohmann/json.hpp>

#include "support/error.hpp"
#include "support/open_file.hpp"

namespace sqlscout::schema_index {

Weights::Weights(std::string path) : path_(std::move(path)) {
  const OpenFile file(path_, O_RDONLY);
  const std::size_t size = file.size();
  if (size < sizeof(std::uint64_t)) damaged();
  void* const start = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.descriptor(), 0);
  if (start == MAP_FAILED) file.fail_to("read");
  mapping_ = {static_cast<char*>(start), [size](char* mapped) { ::munmap(mapped, size); }};
  try {
    read_header({mapping_.get(), size});
  } catch (const nlohmann::json::exception&) {
    damaged();
  }
}

// The file is the header's length, the header in JSON, and the tensors' bytes.
void Weights::read_header(std::span<char> file) {
  std::uint64_t length = 0;
  std::memcpy(&length, file.data(), sizeof length);
  file = file.subspan(sizeof length);
  if (length > file.size()) damaged();
  const auto header = nlohmann::json::parse(file.data(), file.data() + length);
  const std::span<char> data = file.subspan(length);
  for (const auto& [name, entry] : header.items()) {
    if (name == "__metadata__") continue;
    const auto [begin, end] = entry.at("data_offsets").get<std::pair<std::size_t, std::size_t>>();
    if (begin > end || end > data.size()) damaged();
    // Models saved with a task's head have this prefix.
    tensors_[name.starts_with("bert.") ? name.substr(name.find('.') + 1) : name] = {
        entry.at("dtype").get<std::string>(), entry.at("shape").get<std::vector<std::size_t>>(),
        data.subspan(begin, end - begin)};
  }
}

std::span<const float> Weights::tensor(const std::string& name, const std::vector<std::size_t>& shape) const {
  const auto found = tensors_.find(name);
  if (found == tensors_.end() || found->second.shape != shape) {
    fail(ErrorKind::configuration, "{} has no tensor {} of the size in config.json. Take both from the same model.",
         path_, name);
  }
  const Tensor& stored = found->second;
  if (stored.type != "F32") {
    fail(ErrorKind::configuration, "{} holds {} numbers. Save the model again in float32.", path_, stored.type);
  }
  std::size_t count = 1;
  for (const std::size_t extent : shape) count *= extent;
  if (stored.bytes.size() != count * sizeof(float)) damaged();
  if (reinterpret_cast<std::uintptr_t>(stored.bytes.data()) % alignof(float) != 0) {
    fail(ErrorKind::configuration, "{} is not aligned. Save the model again with a current safetensors.", path_);
  }
  return {reinterpret_cast<const float*>(stored.bytes.data()), count};
}

std::span<const float> Weights::sparse_tensor(const std::string& name, const std::vector<std::size_t>& shape) const {
  const std::span<const float> values = tensor(name, shape);
  const std::span<char> bytes = tensors_.at(name).bytes;
  const auto into_page = static_cast<std::size_t>((bytes.data() - mapping_.get()) % ::sysconf(_SC_PAGESIZE));
  ::posix_madvise(bytes.data() - into_page, bytes.size(), POSIX_MADV_RANDOM);
  return values;
}

void Weights::damaged() const {
  fail(ErrorKind::configuration, "{} is not a whole safetensors file. Delete it and download it again.", path_);
}

}  // namespace sqlscout::schema_index
