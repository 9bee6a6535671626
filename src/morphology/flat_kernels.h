#pragma once

#include <span>

#include "core/dtype.h"
#include "core/integers.h"
#include "layout/block_copy.h"
#include "morphology/extremum.h"

namespace tmorph {

// A kernel works in blocks of this length: six vectors, which share the work on each offset.
// V8 loads them all before it compares any, so eight would not fit in the registers.
constexpr Index kFlatBlockBytes = 96;

// output[i] = the best input[i + offset], for rows of `bytes`, which is at least a block. NaN never
// wins. If `bytes` is whole blocks and no offset is negative, the output may be the input.
using FlatKernel = void (*)(ConstRows input, std::span<const Index> offsets, Rows output,
                            Index rows, Index bytes);

FlatKernel flat_kernel(DType dtype, Extremum extremum);

}  // namespace tmorph
