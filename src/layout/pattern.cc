#include "layout/pattern.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "layout/swizzle.h"

namespace tmorph {
namespace {

using simd::Bytes;
using simd::kBytes;
using simd::load;
using simd::load_as;
using simd::store;

// A table gives, for each byte of a result, the offset of its source, or kNone or more. Tables
// have room for a vector past their end.
using Offsets = simd::Vec<uint16_t>;
constexpr int kOffsets = simd::kLanes<uint16_t>;
constexpr uint16_t kNone = 0x8000;
constexpr Offsets kCounting = {0, 1, 2, 3, 4, 5, 6, 7};

// Working a block out costs as much as copying it some tens of times.
constexpr Index kFewestUses = 48;
constexpr Index kHeaviestBlock = 4096;
constexpr Index kLightestPlan = 1024;

// Plain copies are as fast from this length on.
constexpr Index kLongRun = 256;

// Sums of more terms are left to `sum_rows`.
constexpr int64_t kMostLayers = 36;
constexpr int64_t kMostRepeats = 7;

constexpr Index kMostTerms = 1536;

Buffer new_table(Index entries) { return Buffer((entries + kBytes) * sizeof(uint16_t)); }

void copy_shifted(uint16_t* to, const uint16_t* from, Index entries, Index shift) {
  const Offsets by = simd::splat<uint16_t>(shift);
  for (Index i = 0; i < entries; i += kOffsets) store(to + i, load(from + i) + by);
}

void count_from(uint16_t* to, Index entries, Index first, uint16_t step = 1) {
  for (Index i = 0; i < entries; i += kOffsets) {
    store(to + i, (kCounting + static_cast<uint16_t>(i)) * step + static_cast<uint16_t>(first));
  }
}

void clear(uint16_t* to, Index entries) { count_from(to, entries, kNone, 0); }

// The table of a copy of one block.
Buffer source_table(const Plan& plan, int level) {
  const Buffer inner = level + 1 < plan.levels ? source_table(plan, level + 1) : Buffer();
  Buffer table = new_table(plan.output_bytes[level]);
  const Axis& axis = plan.axes[level];
  const Index size = plan.output_bytes[level + 1], pitch = plan.input_bytes[level + 1];
  for (Index position = 0; position < axis.outputs;) {
    const BorderRun run = axis.run(position, axis.outputs);
    uint16_t* to = table.as<uint16_t>() + position * size;
    if (run.source == BorderRun::kOutside) {
      clear(to, run.length * size);
    } else if (size == 1 && pitch == 1) {
      count_from(to, run.length, run.source, run.step);
    } else {
      for (Index i = 0; i < run.length; ++i) {
        copy_shifted(to + i * size, inner.as<uint16_t>(), size,
                     (run.source + i * run.step) * pitch);
      }
    }
    position += run.length;
  }
  return table;
}

Offsets lesser(Offsets a, Offsets b) { return b < a ? b : a; }

uint16_t least(Offsets all) {
  all = lesser(all, __builtin_shufflevector(all, all, 4, 5, 6, 7, 0, 1, 2, 3));
  all = lesser(all, __builtin_shufflevector(all, all, 2, 3, 0, 1, 6, 7, 4, 5));
  return std::min<uint16_t>(all[0], all[1]);
}

template <class V>
Bytes low_bytes(V low, V high) {
  return __builtin_shufflevector((Bytes)low, (Bytes)high, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22,
                                 24, 26, 28, 30);
}

// Runs the terms on `Count` groups at once, which share the loads of the terms.
template <class T, int Count>
void run_terms(const Pattern::Term* term, const Pattern::Term* end, Rows to, ConstRows from) {
  using V = simd::Vec<T>;
  [&]<int... Row>(std::integer_sequence<int, Row...>) {
    for (; term != end; ++term) {
      V sums[] = {(static_cast<void>(Row), (V)term->fill)...};
      for (;; ++term) {
        const ConstRows source = from.at(0, term->from);
        const Bytes picks = term->picks;
        ((sums[Row] += (V)simd::swizzle(load_as<Bytes>(source.row(Row)), picks)), ...);
        if (term->is_last) break;
      }
      const Rows target = to.at(0, term->to);
      (store(target.row(Row), sums[Row]), ...);
    }
  }(std::make_integer_sequence<int, Count>());
}

}  // namespace

bool Pattern::choose_level(const Plan& plan, bool sums) {
  const Axis& last = plan.axes[plan.levels - 1];
  if (plan.weight[0] < kLightestPlan || last.head + last.length >= kLongRun) return false;
  const Index heaviest = std::clamp<Index>(plan.weight[0] / kFewestUses, 64, kHeaviestBlock);
  int64_t layers = 1;
  for (int level = plan.levels - 1; level > 0 && plan.weight[level] <= heaviest; --level) {
    Index to = plan.output_bytes[level], from = plan.input_bytes[level];
    if (sums) {
      std::swap(to, from);
      const Axis& axis = plan.axes[level];
      layers *= axis.most_copies();
      if (layers > kMostLayers || (axis.period() > 0 && axis.most_copies() > kMostRepeats)) break;
    }
    if (to > kMostBytes || from >= kNone) break;
    Index group = 1;
    while (group * from < kBytes || (group * to % kBytes != 0 && group * to < 8 * kBytes)) ++group;
    if (group * std::max(to, plan.weight[level]) > kMostBytes || group * from >= kNone) continue;
    level_ = level;
    group_ = group;
    to_bytes_ = to;
    from_bytes_ = from;
  }
  return level_ >= 0;
}

Pattern Pattern::for_copy(const Plan& plan, Bytes fill) {
  Pattern pattern;
  if (pattern.choose_level(plan, false)) {
    pattern.compile(plan, source_table(plan, pattern.level_).as<uint16_t>(), 1, fill);
  }
  return pattern;
}

// A sum has a table for each layer: layer n holds the nth copy of each cell.
Pattern Pattern::for_sum(const Plan& plan, int cell_bytes) {
  Pattern pattern;
  if (!pattern.choose_level(plan, true)) return pattern;
  const Index size = pattern.to_bytes_;
  const Buffer sources = source_table(plan, pattern.level_);
  const Buffer table = new_table(size * kMostLayers);
  const Buffer copies(size);
  std::memset(copies.data(), 0, size);
  Index layers = 0;
  for (Index position = 0; position < pattern.from_bytes_; position += cell_bytes) {
    const Index cell = sources.as<uint16_t>()[position];
    const Index layer = copies.as<uint8_t>()[cell]++;
    if (layer == layers) clear(table.as<uint16_t>() + layers++ * size, size);
    const Offsets offsets = kCounting + static_cast<uint16_t>(position);
    uint16_t* entry = table.as<uint16_t>() + layer * size + cell;
    cell_bytes == 8 ? store(entry, offsets) : store(entry, load_as<uint64_t>(&offsets));
  }
  pattern.compile(plan, table.as<uint16_t>(), layers, Bytes{});
  return pattern;
}

void Pattern::compile(const Plan& plan, const uint16_t* table, Index layers, Bytes fill) {
  const bool is_plain = plan.is_plain(level_);
  if (!is_plain) forward_ = compile_group(table, layers, fill, false);
  const Axis& outer = plan.axes[level_ - 1];
  if (outer.is_mirrored() && group_ > 1 && std::max(outer.before, outer.after()) >= group_ &&
      (!is_plain || to_bytes_ < 2 * kBytes)) {
    backward_ = compile_group(table, layers, fill, true);
  }
}

Pattern::Terms Pattern::compile_group(const uint16_t* table, Index layers, Bytes fill,
                                      bool backward) const {
  const Index size = group_ * to_bytes_, last_load = group_ * from_bytes_ - kBytes;
  const Buffer grouped = new_table(layers * size);
  for (Index block = 0; block < layers * group_; ++block) {
    const Index place = backward ? group_ - 1 - block % group_ : block % group_;
    copy_shifted(grouped.as<uint16_t>() + block * to_bytes_, table + block / group_ * to_bytes_,
                 to_bytes_, place * from_bytes_);
  }
  Terms terms{Buffer(kMostTerms * sizeof(Term))};
  Term* const first = terms.buffer.as<Term>();
  Term* next = first;
  for (Index covered = 0; covered < size; covered += kBytes) {
    if (next + layers * kBytes > first + kMostTerms) return {};
    const Index to = std::min(covered, size - kBytes);
    Term* const start = next;
    *start = {~Bytes{}, fill, 0, to, true};
    for (Index layer = 0; layer < layers; ++layer) {
      const uint16_t* entries = grouped.as<uint16_t>() + layer * size + to;
      Offsets low = load(entries), high = load(entries + kOffsets);
      const Bytes kept = layer == 0 ? fill & low_bytes(low >= kNone, high >= kNone) : start->fill;
      // Each load starts at the first source that is still missing, and takes all that it holds.
      for (uint16_t missing; (missing = least(lesser(low, high))) < kNone;) {
        const uint16_t from = std::min<Index>(missing, last_load);
        const auto low_taken = (Offsets)(low - from < kBytes);
        const auto high_taken = (Offsets)(high - from < kBytes);
        *next++ = {low_bytes((low - from) | ~low_taken, (high - from) | ~high_taken), kept, from,
                   to, false};
        low |= low_taken;
        high |= high_taken;
      }
    }
    if (next == start) ++next;
    next[-1].is_last = true;
  }
  terms.count = next - first;
  return terms;
}

template <class T>
void Pattern::apply(Rows to, ConstRows from, Index count) const {
  constexpr int kTogether = 4;
  const Terms& terms = way(from.pitch);
  const Term* const first = terms.buffer.as<Term>();
  const Term* const end = first + terms.count;
  // A group that is read in reverse starts, in memory, with its last block.
  const Index lowest = from.pitch < 0 ? group_ - 1 : 0;
  const Index to_pitch = group_ * to.pitch, from_pitch = group_ * from.pitch;
  Index done = 0;
  for (; done + kTogether * group_ <= count; done += kTogether * group_) {
    run_terms<T, kTogether>(first, end, {to.row(done), to_pitch},
                            {from.row(done + lowest), from_pitch});
  }
  for (; done < count; done += group_) {
    done = std::min(done, count - group_);
    run_terms<T, 1>(first, end, {to.row(done), 0}, {from.row(done + lowest), 0});
  }
}

template void Pattern::apply<uint8_t>(Rows, ConstRows, Index) const;
template void Pattern::apply<float>(Rows, ConstRows, Index) const;
template void Pattern::apply<double>(Rows, ConstRows, Index) const;

}  // namespace tmorph
