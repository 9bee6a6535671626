#include "morphology/flat_kernels.h"

#include <type_traits>

#include "core/simd.h"

namespace tmorph {
namespace {

template <class T, class Policy>
void reduce_rows(ConstRows input, std::span<const Index> offsets, Rows output, Index rows,
                 Index bytes) {
  using V = simd::Vec<T>;
  constexpr int kVectors = kFlatBlockBytes / simd::kBytes;
  const Index last = bytes - kFlatBlockBytes;
  for (Index row = 0; row < rows; ++row) {
    for (Index at = 0;; at = std::min(at + kFlatBlockBytes, last)) {
      const std::byte* const block = input.row(row) + at;
      V best[kVectors];
#pragma unroll
      for (int i = 0; i < kVectors; ++i) {
        best[i] = simd::load_as<V>(block + offsets[0] + i * simd::kBytes);
        // A NaN that came first would stay.
        if constexpr (std::is_floating_point_v<T>)
          best[i] = Policy::keep(simd::splat(identity<Policy, T>()), best[i]);
      }
      for (const Index offset : offsets.subspan(1)) {
#pragma unroll
        for (int i = 0; i < kVectors; ++i) {
          best[i] = Policy::keep(best[i], simd::load_as<V>(block + offset + i * simd::kBytes));
        }
      }
#pragma unroll
      for (int i = 0; i < kVectors; ++i)
        simd::store(output.row(row) + at + i * simd::kBytes, best[i]);
      if (at == last) break;
    }
  }
}

}  // namespace

FlatKernel flat_kernel(DType dtype, Extremum extremum) {
  return visit_ordered(dtype, extremum, []<class T, class Policy>(T, Policy) -> FlatKernel {
    return reduce_rows<T, Policy>;
  });
}

}  // namespace tmorph
