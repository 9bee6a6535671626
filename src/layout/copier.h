#pragma once

#include <cstddef>

#include "core/simd.h"
#include "layout/pattern.h"
#include "layout/plan.h"

namespace tmorph {

// The copy engine: runs a plan on memory.
class Copier {
 public:
  // `fill` repeats the constant. The plan is borrowed, and its first level may change between runs.
  Copier(const Plan& plan, simd::Bytes fill);

  void run(const std::byte* input, std::byte* output, int threads) const;

 private:
  // Each does `count` blocks of `level`, or the part of them that is in the box.
  void copy_blocks(const Box& box, int level, Rows to, ConstRows from, Index count) const;
  void copy_batch(const Box& box, int level, Rows to, ConstRows from, Index count) const;
  // `to` and `from` are at the run's first position and cell.
  void copy_run(const Box& box, int level, const BorderRun& run, Rows to, ConstRows from,
                Index count) const;

  const Plan& plan_;
  simd::Bytes fill_;
  Pattern pattern_;
};

}  // namespace tmorph
