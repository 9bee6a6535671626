#pragma once

#include "core/simd.h"

#ifdef __wasm_simd128__
#include <wasm_simd128.h>
#endif

namespace tmorph::simd {

// Byte i of the result is `bytes[picks[i]]`, or 0 where that is out of range.
[[gnu::always_inline]] inline Bytes swizzle(Bytes bytes, Bytes picks) {
#ifdef __wasm_simd128__
  return (Bytes)wasm_i8x16_swizzle((v128_t)bytes, (v128_t)picks);
#else
  Bytes result;
  for (int i = 0; i < kBytes; ++i) result[i] = picks[i] < kBytes ? bytes[picks[i]] : 0;
  return result;
#endif
}

}  // namespace tmorph::simd
