#pragma once

#include <cstddef>
#include <cstdint>

#include "core/array.h"
#include "core/function_ref.h"
#include "core/integers.h"

// Streams external arrays through memory a band at a time. wasm memory never shrinks, so a whole
// copy of a large array would stay for good; a band also stays in cache between its copy and its
// use.
namespace tmorph {

// An operation whose input and output are both [planes, rows, row bytes], where planes are
// independent and a range of output rows needs only a range of input rows.
struct LocalOperation {
  Index planes = 1;
  Index input_rows = 1;
  Index output_rows = 1;
  // The input rows that these output rows need. Rows outside the plane are taken to wrap around.
  FunctionRef<Span(Span)> rows_needed;
};

// Some whole planes, or some rows of one. Each pointer is at the first of its rows.
struct Band {
  Index planes = 1;
  Span input_rows;
  Span output_rows;
  const std::byte* input = nullptr;
  std::byte* output = nullptr;
};

// Small enough that the bands in flight stay in a core's L2 and L3 caches, and large enough that
// each repays a fork and two calls into JavaScript.
constexpr Index kBandBytes = 256 * 1024;

// Calls `compute` on bands that cover the output, which must not be empty. Where neither array is
// external there is one band. Copies overlap with the `parallel_for` of `compute`.
void for_each_band(const Array& input, const Array& output, const LocalOperation& operation,
                   FunctionRef<void(const Band&)> compute, Index band_bytes = kBandBytes);

}  // namespace tmorph
