#pragma once

#include "core/array.h"
#include "core/function_ref.h"
#include "core/simd.h"
#include "layout/plan.h"

namespace tmorph {

// Rows of the input and their place in the output, by offsets and pitches in bytes.
struct Move {
  // As `from`: rows of zeros.
  static constexpr Index kZeros = -1;

  Index to, to_pitch, from, from_pitch, rows, bytes;
};

// Copies rows from an external input straight to an external output.
using Mover = FunctionRef<void(const Move&)>;

// Whether a plan's runs are so long that `direct_copy` beats a way through memory and back.
bool suits_direct_copy(const Plan& plan, simd::Bytes fill);

// Has `mover` copy the long runs, and streams only what lies between them.
void direct_copy(const Plan& plan, simd::Bytes fill, const Array& input, const Array& output,
                 Mover mover);

}  // namespace tmorph
