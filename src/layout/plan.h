#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "core/integers.h"
#include "core/shape.h"
#include "layout/axis.h"

namespace tmorph {

// The cells of an array may be axes too.
constexpr int kMaxLevels = kMaxRank + 1;

// A layout in bytes, with as few axes as it can have. They are called levels, and the block of a
// level is all that it and the later levels span. The last level counts bytes, and its border is
// kConstant or kWrap.
struct Plan {
  using Sizes = std::array<Index, kMaxLevels + 1>;

  // The output must not be empty.
  Plan(std::span<const Axis> layout, Index cell_bytes);

  // To be called after a change to `axes`.
  void measure();

  std::span<const Axis> all() const { return {axes.data(), static_cast<size_t>(levels)}; }

  // Whether the blocks of this level, which may be `levels`, are copied as they are.
  bool is_plain(int level) const { return level >= first_plain; }

  // The last level that changes anything, and the input bytes of one of its blocks that are kept.
  int level_of_runs() const { return std::max(first_plain - 1, 0); }
  int64_t run_bytes() const {
    const Axis& axis = axes[level_of_runs()];
    return (axis.head + axis.length) * input_bytes[level_of_runs() + 1];
  }

  int levels = 0;
  int first_plain = 0;
  std::array<Axis, kMaxLevels> axes;
  // For each level's block, and 1 past the last: its sizes, and the bytes that a copy has to move.
  Sizes input_bytes, output_bytes, weight;
};

// A range of one side of a plan, input or output, at each level.
struct Box {
  struct Range {
    Index begin, end;
  };

  // The offset and size of the box's part of `length` adjacent indices of `level`, for a side whose
  // blocks have these sizes.
  std::pair<Index, Index> extent(const Plan::Sizes& sizes, int level, Index length) const;

  // A box has one index of each level before this, and all of each level after it.
  int cut_level;
  std::array<Range, kMaxLevels> ranges;
};

// Cuts one side of a plan into boxes that each suit a core's cache, by the shape alone.
class Boxes {
 public:
  // `side` is &Axis::inputs or &Axis::outputs.
  Boxes(const Plan& plan, int64_t Axis::* side);

  Index count() const { return count_; }
  Box operator[](Index index) const;

 private:
  const Plan& plan_;
  int64_t Axis::* side_;
  int cut_level_ = 0;
  Index piece_, pieces_, count_ = 1;
};

// How many threads a plan is worth.
int threads_for(const Plan& plan);

// How many blocks of a level to take through all of its runs together. That spares each block the
// search for the runs, while they all stay in the L1 cache.
inline Index batch_of(const Plan& plan, int level) {
  constexpr Index kBatchBytes = 32 * 1024;
  return std::max<Index>(kBatchBytes / plan.weight[level], 1);
}

}  // namespace tmorph
