#pragma once

#include <cstdint>

namespace tmorph {

// In the order of DTYPES in js/arrays/dtype.ts.
enum class DType {
  kUint8,
  kInt8,
  kUint16,
  kInt16,
  kUint32,
  kInt32,
  kUint64,
  kInt64,
  kFloat16,
  kFloat32,
  kFloat64,
};

constexpr int size_of(DType dtype) {
  constexpr int kSizes[] = {1, 1, 2, 2, 4, 4, 8, 8, 2, 4, 8};
  return kSizes[static_cast<int>(dtype)];
}

constexpr const char* name_of(DType dtype) {
  constexpr const char* kNames[] = {"uint8",  "int8",  "uint16",  "int16",   "uint32", "int32",
                                    "uint64", "int64", "float16", "float32", "float64"};
  return kNames[static_cast<int>(dtype)];
}

// Whether this is one of the two floating-point types that kernels compute in.
constexpr bool is_float(DType dtype) {
  return dtype == DType::kFloat32 || dtype == DType::kFloat64;
}

// Calls `visit(T{})` with the C++ type of a dtype that `is_float`.
template <class Visitor>
auto visit_float(DType dtype, Visitor visit) {
  return dtype == DType::kFloat32 ? visit(float{}) : visit(double{});
}

// Whether kernels compare cells of this dtype.
constexpr bool is_ordered(DType dtype) {
  return is_float(dtype) || dtype == DType::kUint8 || dtype == DType::kUint16 ||
         dtype == DType::kInt16 || dtype == DType::kInt32;
}

// Calls `visit(T{})` with the C++ type of a dtype that `is_ordered`.
template <class Visitor>
auto visit_ordered(DType dtype, Visitor visit) {
  if (dtype == DType::kUint8) return visit(uint8_t{});
  if (dtype == DType::kUint16) return visit(uint16_t{});
  if (dtype == DType::kInt16) return visit(int16_t{});
  if (dtype == DType::kInt32) return visit(int32_t{});
  return visit_float(dtype, visit);
}

}  // namespace tmorph
