// A safetensors file, mapped into memory, so that only what is used is ever read and processes share it.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace sqlscout::schema_index {

class Weights {
 public:
  explicit Weights(std::string path);

  // Fails unless the file has this tensor, in 32-bit floats and of this shape.
  [[nodiscard]] std::span<const float> tensor(const std::string& name, const std::vector<std::size_t>& shape) const;
  // The same for a table of which few rows are used: reading one does not read its neighbours from disk.
  [[nodiscard]] std::span<const float> sparse_tensor(const std::string& name,
                                                     const std::vector<std::size_t>& shape) const;

 private:
  struct Tensor {
    std::string type;
    std::vector<std::size_t> shape;
    std::span<char> bytes;
  };

  void read_header(std::span<char> file);
  [[noreturn]] void damaged() const;

  std::string path_;
  std::unique_ptr<char, std::function<void(char*)>> mapping_;
  std::map<std::string, Tensor> tensors_;
};

}  // namespace sqlscout::schema_index
