#pragma once

#include "core/array.h"
#include "core/simd.h"
#include "layout/plan.h"

// Runs plans on arrays that may be external.
namespace tmorph {

// Reads little more of an external input than the output needs, and holds only bands of either.
void stream_copy(const Plan& plan, simd::Bytes fill, const Array& input, const Array& output);

// As `sum_copies`. It holds external arrays whole, except along leading axes that are untouched.
void stream_sums(const Plan& plan, const Array& grad_output, const Array& grad_input);

}  // namespace tmorph
