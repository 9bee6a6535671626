#include "morphology/scatter.h"

#include <algorithm>
#include <cstdint>
#include <type_traits>

namespace tmorph {
namespace {

template <class T, class Sum, bool ToInput, bool ToFilter>
void scatter(const ScatterRow& shared) {
  // A copy, since the stores below might otherwise change it.
  const ScatterRow row = shared;
  using Winner = std::conditional_t<sizeof(T) == 8, int64_t, int32_t>;
  const auto* winners = reinterpret_cast<const Winner*>(row.winners);
  const auto* gradient = reinterpret_cast<const T*>(row.gradient);
  Sum* const input_sums = reinterpret_cast<Sum*>(row.input_sums);

  // Lanes are adjacent in the input too, unless there is a stride.
  const Index lanes = row.cells * row.depth;
  const Index stretch = row.window_step == row.depth ? lanes : row.depth;
  Index turn = 0;
  for (Index begin = 0, shift = row.first_window; begin < lanes;
       begin += stretch, shift += row.window_step - row.depth) {
    for (Index lane = begin; lane < begin + stretch; ++lane) {
      const auto tap = static_cast<Index>(winners[lane]);
      const T value = gradient[lane];
      if constexpr (ToInput) {
        Index element = shift + lane + row.input_offsets[tap];
        if (tap == 0) [[unlikely]] {
          const int64_t col = row.default_col + lane / row.depth * row.window_step;
          element = row.default_row + std::max<int64_t>(col, 0) + lane % row.depth;
        }
        input_sums[element] += value;
      }
      if constexpr (ToFilter) {
        row.filter_sums[tap * row.filter_lanes + turn] += value;
        if (++turn == row.filter_lanes) turn = 0;
      }
    }
  }
}

}  // namespace

ScatterKernel scatter_kernel(DType dtype, DType sums, bool to_input, bool to_filter) {
  return visit_float(dtype, [=]<class T>(T) -> ScatterKernel {
    if (!to_input) return scatter<T, T, false, true>;
    if (sums != dtype)
      return to_filter ? scatter<T, double, true, true> : scatter<T, double, true, false>;
    return to_filter ? scatter<T, T, true, true> : scatter<T, T, true, false>;
  });
}

}  // namespace tmorph
