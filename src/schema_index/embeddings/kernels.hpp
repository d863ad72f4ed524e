// The arithmetic of a transformer, on matrices stored row by row. It uses the widest instructions that the processor
// has.
#pragma once

#include <cstddef>
#include <span>

namespace sqlscout::schema_index::kernels {

// `stride` is the distance between rows, so that a matrix can be some columns of a wider one.
template <class Float>
struct Matrix {
  Float* values;
  std::size_t rows;
  std::size_t columns;
  std::size_t stride = columns;
};
using Input = Matrix<const float>;
using Output = Matrix<float>;

// The serial OpenBLAS has no locks, so threads take turns, product by product. While this lives, its thread keeps the
// turn.
class Turn {
 public:
  Turn();
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn();
};

// out = left × right
void multiply(Input left, Input right, Output out);
// out = scale × left × rightᵀ + keep × out
void multiply_transposed(Input left, Input right, Output out, float scale, float keep);

// Adds `row` to each row of `rows`.
void add_to_rows(std::span<float> rows, std::span<const float> row);
// The same, followed by GELU.
void add_and_gelu(std::span<float> rows, std::span<const float> row);
void softmax_rows(std::span<float> rows, std::size_t width);
void layer_norm(std::span<float> rows, std::span<const float> scale, std::span<const float> shift, float epsilon);
// False, and nothing changes, if the vector has no finite length above zero.
bool scale_to_unit_length(std::span<float> vector);

}  // namespace sqlscout::schema_index::kernels
