#include "layout/rearrange.h"

#include <algorithm>

#include "core/simd.h"
#include "layout/plan.h"
#include "layout/streaming.h"

namespace tmorph {
namespace {

Plan plan_of(const Layout& layout, DType dtype) {
  return {{layout.axes.data(), static_cast<size_t>(layout.rank)}, size_of(dtype)};
}

simd::Bytes repeated(uint64_t value, int cell_bytes) {
  for (int bits = 8 * cell_bytes; bits < 64; bits *= 2) {
    value = (value & ((uint64_t{1} << bits) - 1)) | value << bits;
  }
  return (simd::Bytes)simd::splat(value);
}

}  // namespace

void rearrange(const Layout& layout, const Array& input, const Array& output, uint64_t value,
               const Mover* mover) {
  if (output.bytes() == 0) return;
  const Plan plan = plan_of(layout, input.dtype);
  const simd::Bytes fill = repeated(value, size_of(input.dtype));
  if (mover != nullptr && input.external != nullptr && output.external != nullptr &&
      suits_direct_copy(plan, fill)) {
    direct_copy(plan, fill, input, output, *mover);
  } else {
    stream_copy(plan, fill, input, output);
  }
}

void rearrange_grad(const Layout& layout, const Array& grad_output, const Array& grad_input,
                    const Mover* mover) {
  if (grad_input.bytes() == 0) return;
  const bool is_empty = grad_output.bytes() == 0;
  const auto adds_nothing = [](const Axis& axis) {
    return axis.border == Border::kConstant || axis.outputs == axis.length;
  };
  if (is_empty ||
      std::all_of(layout.axes.begin(), layout.axes.begin() + layout.rank, adds_nothing)) {
    Layout inverse = layout;
    for (Axis& axis : inverse.axes) axis = is_empty ? Axis{0, axis.inputs, 0, 0} : axis.inverse();
    return rearrange(inverse, grad_output, grad_input, 0, mover);
  }
  stream_sums(plan_of(layout, grad_input.dtype), grad_output, grad_input);
}

}  // namespace tmorph
