#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <span>

#include "core/dtype.h"

namespace tmorph {

constexpr int kMaxRank = 16;

// One integer for each axis of an array: its lengths, or an argument such as `multiples`.
class Shape {
 public:
  Shape() = default;
  Shape(std::initializer_list<int64_t> lengths) {
    for (const int64_t length : lengths) push_back(length);
  }

  int rank() const { return rank_; }
  int64_t operator[](int axis) const { return lengths_[axis]; }
  int64_t& operator[](int axis) { return lengths_[axis]; }
  const int64_t* begin() const { return lengths_.data(); }
  const int64_t* end() const { return begin() + rank_; }
  operator std::span<const int64_t>() const { return {begin(), end()}; }
  bool operator==(const Shape& other) const;

  // The rank must be below kMaxRank.
  void push_back(int64_t length) { lengths_[rank_++] = length; }

  // The product of the lengths of axes [first, last), saturating instead of overflowing.
  int64_t cells(int first, int last) const;
  int64_t cells() const { return cells(0, rank_); }

 private:
  std::array<int64_t, kMaxRank> lengths_{};
  int rank_ = 0;
};

// The size of an array. Fails, naming it `what`, for a negative length or at 2 GiB.
int64_t checked_bytes(const Shape& shape, DType dtype, const char* what);

}  // namespace tmorph
