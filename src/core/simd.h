#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include "core/integers.h"

#ifdef __wasm_simd128__
#include <wasm_simd128.h>
#endif

// 128-bit vectors through the compiler's vector extensions, which serve wasm and native builds
// alike.
namespace tmorph::simd {

constexpr int kBytes = 16;

template <class T, int Lanes>
struct VectorOf {
  using Type [[gnu::vector_size(sizeof(T) * Lanes)]] = T;
};

template <class T>
constexpr int kLanes = kBytes / sizeof(T);

template <class T, int Lanes = kLanes<T>>
using Vec = typename VectorOf<T, Lanes>::Type;

using Bytes = Vec<uint8_t>;

// Loads and stores need no alignment.
template <class V>
[[gnu::always_inline]] inline V load_as(const void* from) {
  V vector;
  std::memcpy(&vector, from, sizeof vector);
  return vector;
}

template <class T>
[[gnu::always_inline]] inline Vec<T> load(const T* from) {
  return load_as<Vec<T>>(from);
}

template <class V>
[[gnu::always_inline]] inline void store(void* to, V vector) {
  std::memcpy(to, &vector, sizeof vector);
}

template <class T>
[[gnu::always_inline]] inline Vec<T> splat(T value) {
  // Subtracting keeps the sign of a zero, as adding would not.
  return value - Vec<T>{};
}

constexpr Bytes kInOrder = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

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

// The lanes of both, each clamped to To, which is half as wide as they are.
template <class To, class V>
[[gnu::always_inline]] inline Vec<To> pack(V low, V high) {
#ifdef __wasm_simd128__
  const auto a = (v128_t)low, b = (v128_t)high;
  if constexpr (std::is_same_v<To, uint8_t>) return (Vec<To>)wasm_u8x16_narrow_i16x8(a, b);
  if constexpr (std::is_same_v<To, uint16_t>) return (Vec<To>)wasm_u16x8_narrow_i32x4(a, b);
  if constexpr (std::is_same_v<To, int16_t>) return (Vec<To>)wasm_i16x8_narrow_i32x4(a, b);
#else
  constexpr int kHalf = kLanes<To> / 2;
  Vec<To> result;
  for (int i = 0; i < 2 * kHalf; ++i) {
    result[i] = std::clamp<int>(i < kHalf ? low[i] : high[i - kHalf],
                                std::numeric_limits<To>::lowest(), std::numeric_limits<To>::max());
  }
  return result;
#endif
}

// The same vector, but the compiler forgets how it was made, and so cannot rewrite what is done
// with it.
template <class V>
[[gnu::always_inline]] inline V opaque(V vector) {
#ifdef __wasm__
  asm("" : "+r"(vector));
#endif
  return vector;
}

// Calls `step(i)` so that the ranges [i, i + Width) cover [0, count), with count >= Width. The
// last may overlap the one before, so `step` must not read what it writes.
template <int Width, class Step>
[[gnu::always_inline]] inline void cover(Index count, Step step) {
  const Index last = count - Width;
  for (Index i = 0; i < last; i += Width) step(i);
  step(last);
}

}  // namespace tmorph::simd
