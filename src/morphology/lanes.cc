#include "morphology/lanes.h"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "core/function_ref.h"

namespace tmorph::lanes {
namespace {

using simd::Bytes;
using simd::load_as;
using simd::store;
using simd::Vec;

struct Pointers {
  std::byte* to;
  const std::byte *a, *b;
};

struct Operands {
  // Null where nothing is written.
  Rows to;
  ConstRows a, b;
  // The bytes of a lane.
  int to_size, from_size;
};

// The least number of lanes that a row function is given.
constexpr Index kLeastLanes = simd::kBytes;

// Short rows are packed into long ones first.
void for_each_row(const Operands& operands, Extent extent,
                  FunctionRef<void(Pointers, Index)> apply) {
  const auto& [to, a, b, to_size, from_size] = operands;
  const Index to_bytes = extent.lanes * to_size, from_bytes = extent.lanes * from_size;
  if ((to.data == nullptr || to.pitch == to_bytes) && a.pitch == from_bytes &&
      b.pitch == from_bytes && extent.rows * extent.lanes >= kLeastLanes) {
    extent = {1, extent.rows * extent.lanes};
  }
  if (extent.lanes >= kLeastLanes) {
    for (Index row = 0; row < extent.rows; ++row) {
      apply({to.row(row), a.row(row), b.row(row)}, extent.lanes);
    }
    return;
  }
  constexpr Index kPackedBytes = 1024;
  alignas(simd::kBytes) std::byte packed[3][kPackedBytes] = {};
  const Index batch = kPackedBytes / std::max(to_bytes, from_bytes);
  for (Index row = 0; row < extent.rows; row += batch) {
    const Index rows = std::min(batch, extent.rows - row);
    copy_rows({packed[1], from_bytes}, a.at(row, 0), rows, from_bytes);
    copy_rows({packed[2], from_bytes}, b.at(row, 0), rows, from_bytes);
    apply({packed[0], packed[1], packed[2]}, std::max(rows * extent.lanes, kLeastLanes));
    if (to.data != nullptr) copy_rows(to.at(row, 0), {packed[0], to_bytes}, rows, to_bytes);
  }
}

// to = compute(a, b), `Width` lanes at a time. Where `to` is `a`, doing so twice must change
// nothing.
template <class To, class From, int Width = simd::kLanes<From>, class Compute>
void map(Rows to, ConstRows a, ConstRows b, Extent extent, Compute compute) {
  for_each_row({to, a, b, sizeof(To), sizeof(From)}, extent, [compute](Pointers row, Index lanes) {
    // A copy, which the stores cannot change, so that what it holds stays in registers.
    const Compute local = compute;
    simd::cover<Width>(lanes, [&](Index i) {
      using Input = Vec<From, Width>;
      const Index at = i * sizeof(From);
      store(row.to + i * sizeof(To), local(load_as<Input>(row.a + at), load_as<Input>(row.b + at)));
    });
  });
}

template <class T, class V>
[[gnu::always_inline]] inline V clamped_to(V value) {
  using Lane = std::remove_reference_t<decltype(value[0])>;
  value = Max::keep(value, simd::splat<Lane>(std::numeric_limits<T>::lowest()));
  return Min::keep(value, simd::splat<Lane>(std::numeric_limits<T>::max()));
}

template <class T>
[[gnu::always_inline]] inline Vec<T> difference(Vec<T> a, Vec<T> b) {
  if constexpr (std::is_floating_point_v<T>) {
    return a - b;
  } else if constexpr (std::is_unsigned_v<T>) {
    return Max::keep(a, b) - b;
  } else {
    using Unsigned = Vec<std::make_unsigned_t<T>>;
    const auto wrapped =
        reinterpret_cast<Vec<T>>(reinterpret_cast<Unsigned>(a) - reinterpret_cast<Unsigned>(b));
    const Vec<T> limit = (a >> (8 * sizeof(T) - 1)) ^ std::numeric_limits<T>::max();
    return ((a ^ b) & (a ^ wrapped)) < 0 ? limit : wrapped;
  }
}

template <class Visitor>
void visit_bits(DType dtype, Visitor visit) {
  size_of(dtype) == sizeof(int32_t) ? visit(int32_t{}) : visit(int64_t{});
}

}  // namespace

void widen(DType dtype, Wide wide, Rows to, ConstRows from, Extent extent) {
  visit_ordered(dtype, [&]<class T>(T) {
    if constexpr (sizeof(T) < sizeof(int32_t)) {
      if (wide.dtype == DType::kInt32) {
        return map<int32_t, T, 4>(to, from, from, extent,
                                  [bits = wide.fraction_bits](auto cells, auto) {
                                    return __builtin_convertvector(cells, Vec<int32_t>) << bits;
                                  });
      }
    }
    if constexpr (sizeof(T) < sizeof(double)) {
      map<double, T, 2>(to, from, from, extent, [](auto cells, auto) {
        return __builtin_convertvector(cells, Vec<double>);
      });
    }
  });
}

void narrow(DType dtype, Wide wide, Rows to, ConstRows from, Extent extent) {
  visit_ordered(dtype, [&]<class T>(T) {
    if constexpr (sizeof(T) < sizeof(int32_t)) {
      if (wide.dtype == DType::kInt32) {
        const int bits = wide.fraction_bits;
        return map<T, int32_t>(to, from, from, extent, [bits](Vec<int32_t> fixed, auto) {
          const Vec<int32_t> rounded =
              (fixed + ((1 << (bits - 1)) - 1) + (fixed >> bits & 1)) >> bits;
          return __builtin_convertvector(clamped_to<T>(rounded), Vec<T, 4>);
        });
      }
    }
    if constexpr (sizeof(T) < sizeof(double)) {
      map<T, double>(to, from, from, extent, [](Vec<double> cells, auto) {
        if constexpr (std::is_floating_point_v<T>) {
          return __builtin_convertvector(cells, Vec<T, 2>);
        } else {
          // Adding this rounds, and leaves the integer in the low bits.
          constexpr double kRounder = 0x1.8p52;
          return __builtin_convertvector(
              reinterpret_cast<Vec<int64_t>>(clamped_to<T>(cells) + kRounder), Vec<T, 2>);
        }
      });
    }
  });
}

void subtract(DType dtype, Rows to, ConstRows a, ConstRows b, Extent extent) {
  visit_ordered(dtype, [&]<class T>(T) {
    map<T, T>(to, a, b, extent, [](auto x, auto y) { return difference<T>(x, y); });
  });
}

void bound(Extremum extremum, Rows cells, ConstRows limits, Extent extent) {
  map<double, double>(
      cells, cells, limits, extent, [extremum](Vec<double> cell, Vec<double> limit) {
        return extremum == Extremum::kMax ? Max::keep(cell, limit) : Min::keep(cell, limit);
      });
}

void copy_last_channel(DType dtype, Index depth, Rows to, ConstRows from, Extent extent) {
  const Index size = size_of(dtype), cell_bytes = depth * size, last = cell_bytes - size;
  if (cell_bytes > simd::kBytes) {
    for (Index row = 0; row < extent.rows; ++row) {
      copy_rows({to.row(row) + last, cell_bytes}, {from.row(row) + last, cell_bytes},
                extent.lanes / depth, size);
    }
    return;
  }
  Bytes mask{};
  for (int i = 0; i < simd::kBytes; ++i) mask[i] = i % cell_bytes >= last ? 0xFF : 0;
  map<uint8_t, uint8_t>(
      to, to, from, {extent.rows, extent.lanes * size},
      [mask](Bytes kept, Bytes copied) { return (kept & ~mask) | (copied & mask); });
}

bool contains(DType dtype, ConstRows cells, Bytes pattern, Extent extent) {
  Vec<uint64_t> found{};
  visit_bits(dtype, [&]<class T>(T) {
    for_each_row({{}, cells, cells, sizeof(T), sizeof(T)}, extent, [&](Pointers row, Index lanes) {
      constexpr int kLanes = simd::kLanes<T>;
      const auto wanted = reinterpret_cast<Vec<T>>(pattern);
      const T* const first = reinterpret_cast<const T*>(row.a);
      decltype(wanted == wanted) any{};
      simd::cover<4 * kLanes>(lanes, [&](Index i) {
        const auto is_at = [&](int vector) {
          return simd::load(first + i + vector * kLanes) == wanted;
        };
        any |= (is_at(0) | is_at(1)) | (is_at(2) | is_at(3));
      });
      found |= reinterpret_cast<Vec<uint64_t>>(any);
    });
  });
  return (found[0] | found[1]) != 0;
}

void replace(DType dtype, Rows cells, Bytes old, ConstRows witness, Bytes seen, Bytes replacement,
             Extent extent) {
  visit_bits(dtype, [&]<class T>(T) {
    map<T, T>(cells, cells, witness, extent, [=](Vec<T> cell, Vec<T> other) {
      const auto matches =
          (cell == reinterpret_cast<Vec<T>>(old)) & (other == reinterpret_cast<Vec<T>>(seen));
      return matches ? reinterpret_cast<Vec<T>>(replacement) : cell;
    });
  });
}

}  // namespace tmorph::lanes
