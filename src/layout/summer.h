#pragma once

#include <cstddef>

#include "core/dtype.h"
#include "layout/plan.h"

namespace tmorph {

// The transpose of the copy engine: sums each cell of `grad_output` into the cell of `grad_input`
// that the plan copies it from. The plan has no constant padding. The order of the sums depends on
// the plan alone.
void sum_copies(Plan plan, DType dtype, const std::byte* grad_output, std::byte* grad_input,
                bool may_use_threads);

}  // namespace tmorph
