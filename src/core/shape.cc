#include "core/shape.h"

#include <algorithm>

#include "core/error.h"
#include "core/integers.h"

namespace tmorph {

bool Shape::operator==(const Shape& other) const {
  return std::equal(begin(), end(), other.begin(), other.end());
}

int64_t Shape::cells(int first, int last) const {
  int64_t product = 1;
  for (int axis = first; axis < last; ++axis) product = saturating_product(product, lengths_[axis]);
  return product;
}

int64_t checked_bytes(const Shape& shape, DType dtype, const char* what) {
  constexpr int64_t kLimit = int64_t{1} << 31;
  for (const int64_t length : shape) {
    if (length < 0 || length >= kLimit) {
      fail_range("% has shape %, but each length must be from 0 to 2^31 - 1", {what, shape});
    }
  }
  const int64_t bytes = saturating_product(shape.cells(), size_of(dtype));
  if (bytes >= kLimit) {
    fail_range("% has shape % and dtype %, but an array must hold less than 2 GiB",
               {what, shape, name_of(dtype)});
  }
  return bytes;
}

}  // namespace tmorph
