#pragma once

#include <cstddef>

#include "core/dtype.h"
#include "core/integers.h"

namespace tmorph {

// Adds one row of an output's gradient to the sums of the taps that won.
struct ScatterRow {
  // From WeightedResult::kWinner.
  const std::byte* winners;
  const std::byte* gradient;
  Index cells, depth;

  // Null if not wanted. A lane of cell `i`, won by tap `t`, goes to element
  // `first_window + i * window_step + input_offsets[t] + channel`.
  std::byte* input_sums;
  const Index* input_offsets;
  Index first_window, window_step;
  // Without a winner it goes to `default_row + max(default_col + i * window_step, 0) + channel`.
  Index default_row;
  int64_t default_col;

  // Null if not wanted: `filter_lanes` for each tap number. That is a multiple of the depth, and
  // consecutive cells take turns in it, so that an addition need not wait for the one before.
  double* filter_sums;
  Index filter_lanes;
};

using ScatterKernel = void (*)(const ScatterRow&);

// `sums` is the dtype of the input's sums: `dtype` or float64.
ScatterKernel scatter_kernel(DType dtype, DType sums, bool to_input, bool to_filter);

}  // namespace tmorph
