#pragma once

#include <cstdint>

#include "core/array.h"
#include "layout/direct_copy.h"
#include "layout/operations.h"

// Runs a layout operation on arrays that do not overlap. `mover`, if given, may be used where both
// arrays are external.
namespace tmorph {

// `value` holds the bits of the constant, in its low bytes.
void rearrange(const Layout& layout, const Array& input, const Array& output, uint64_t value,
               const Mover* mover = nullptr);

// `grad_output` must have passed `check_grad_output`.
void rearrange_grad(const Layout& layout, const Array& grad_output, const Array& grad_input,
                    const Mover* mover = nullptr);

}  // namespace tmorph
