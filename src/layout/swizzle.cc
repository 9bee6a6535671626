#include "layout/swizzle.h"

#include <algorithm>
#include <array>
#include <cstdint>

namespace tmorph {
namespace {

using simd::Bytes;
using simd::load_as;
using simd::store;
using simd::swizzle;

// What a kernel adds its terms to. kCopy has one term, which moves no byte.
enum class Start { kCopy, kConstant, kTarget };

// Runs terms, `sizeof...(I)` at a time, for as long as they are this kernel's, and returns the
// next. Each vector is done in every row before the next one, so that its terms stay in registers.
template <class T, Start From, int... I>
const SwizzleTerm* run_columns(const SwizzleTerm* term, Rows to, ConstRows from, Index rows) {
  using V = simd::Vec<T>;
  constexpr int kCount = sizeof...(I);
  do {
    const Bytes picks[] = {term[I].picks...};
    const Index offsets[] = {term[I].from - term->from...};
    const V constant = (V)term->constant;
    std::byte* target = to.data + term->to;
    const std::byte* source = from.data + term->from;
    for (const std::byte* last = target + (rows - 1) * to.pitch;;) {
      V sum = From == Start::kTarget ? load_as<V>(target) : constant;
      ((sum += (V)swizzle(load_as<Bytes>(source + offsets[I]), picks[I])), ...);
      store(target, From == Start::kCopy ? load_as<V>(source) : sum);
      if (target == last) break;
      target += to.pitch;
      source += from.pitch;
    }
    term += kCount;
  } while (term->kernel == term[-kCount].kernel);
  return term;
}

}  // namespace

Swizzles::Swizzles(Index vectors, Index terms)
    : buffer_((2 * (vectors + 1) + terms) * sizeof(SwizzleTerm)) {
  for (int list = 0; list < kLists; ++list) {
    begins_[list] = ends_[list] = buffer_.as<SwizzleTerm>() + list * (vectors + 1);
    ends_[list]->kernel = -1;
  }
  end_ = begins_[kSums] + terms;
}

void Swizzles::add(Index count) {
  SwizzleTerm* term = ends_[kSums];
  // The first kernel takes up to four terms, and each later one three, or one.
  Index taken = std::min<Index>(count, 4);
  term->kernel = taken;
  if (count == 1) {
    const auto moved = (simd::Vec<uint64_t>)(term->picks ^ simd::kInOrder);
    const List list = (moved[0] | moved[1]) == 0 ? kCopies : kSingles;
    if (list == kCopies) term->kernel = 0;
    *ends_[list]++ = *term;
    ends_[list]->kernel = -1;
  } else {
    ends_[kSums] += count;
    for (term += taken; term != ends_[kSums]; term += taken) {
      taken = ends_[kSums] - term < 3 ? 1 : 3;
      term->kernel = taken == 1 ? 5 : 6;
    }
  }
  ends_[kSums]->kernel = -1;
}

template <class T>
void Swizzles::run(Rows to, ConstRows from, Index rows) const {
  // Through a table, so that each is compiled alone: in one function they run out of registers.
  static constexpr std::array kKernels{
      run_columns<uint8_t, Start::kCopy, 0>,        run_columns<uint8_t, Start::kConstant, 0>,
      run_columns<T, Start::kConstant, 0, 1>,       run_columns<T, Start::kConstant, 0, 1, 2>,
      run_columns<T, Start::kConstant, 0, 1, 2, 3>, run_columns<T, Start::kTarget, 0>,
      run_columns<T, Start::kTarget, 0, 1, 2>};
  for (const SwizzleTerm* term : begins_) {
    while (term->kernel >= 0) term = kKernels[term->kernel](term, to, from, rows);
  }
}

template void Swizzles::run<uint8_t>(Rows, ConstRows, Index) const;
template void Swizzles::run<float>(Rows, ConstRows, Index) const;
template void Swizzles::run<double>(Rows, ConstRows, Index) const;

}  // namespace tmorph
