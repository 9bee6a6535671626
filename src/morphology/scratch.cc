#include "morphology/scratch.h"

#include <algorithm>

#include "core/buffer.h"
#include "core/simd.h"

namespace tmorph {

Index ScratchLayout::add(int64_t bytes) {
  const auto offset = static_cast<Index>(bytes_);
  bytes_ += round_up(bytes, kCacheLine);
  require_allocatable(bytes_);
  return offset;
}

ScratchImage ScratchLayout::add_image(Point size, int64_t cell_bytes) {
  const int64_t row_bytes = std::max<int64_t>(saturating_product(size.x, cell_bytes), 1);
  // An odd number of cache lines spreads a column over all the cache's sets.
  const int64_t pitch = row_bytes < 4 * kCacheLine
                            ? round_up(row_bytes, simd::kBytes)
                            : (ceil_div(row_bytes, kCacheLine) | 1) * kCacheLine;
  return {add(saturating_product(size.y, pitch)), static_cast<Index>(pitch)};
}

}  // namespace tmorph
