#include "layout/pattern.h"

#include <algorithm>
#include <cstring>
#include <utility>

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

// Plain copies are as fast from this length on, and from this much more for each cell that they
// must mirror by itself.
constexpr Index kLongRun = 256, kRunPerMirroredCell = 48;

// Sums of more terms are left to `sum_rows`.
constexpr int64_t kMostLayers = 36;
constexpr int64_t kMostRepeats = 7;

constexpr Index kMostTerms = 1536;

// A batch stays in the L1 cache. In a large plan it is so small that the processor still sees one
// stream through memory.
constexpr Index kCachedPlan = 4 << 20, kCachedBatch = 16 * 1024, kStreamedBatch = 4096;
constexpr Index kFewestInBatch = 16;

bool copies_well(const Plan& plan) {
  const Axis& axis = plan.axes[plan.level_of_runs()];
  const Index cell_bytes = plan.input_bytes[plan.level_of_runs() + 1];
  const bool goes_by_cells = axis.is_mirrored() && cell_bytes > kBytes / 2 && cell_bytes < kBytes;
  const int64_t cells = goes_by_cells ? axis.outputs - axis.length : 0;
  return plan.run_bytes() >= std::max<int64_t>(kLongRun, cells * kRunPerMirroredCell);
}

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

// How many blocks fill their vectors well enough. Single blocks may lie anywhere, so they are held
// to less, and to nothing where a run has too few of them for many groups.
Index group_for(Index to_bytes, Index from_bytes, int64_t run) {
  const auto is_enough = [=](Index group) {
    const Index to = group * to_bytes;
    if (to < kBytes || group * from_bytes < kBytes) return false;
    if (group == 1) return run < 8 * kFewestInBatch || round_up(to, kBytes) * 4 <= to * 5;
    return to % kBytes == 0 || to >= 8 * kBytes;
  };
  Index group = 1;
  while (!is_enough(group)) ++group;
  return group;
}

// Brings bytes into the cache in their order, which the processor foresees, as it does not the
// order of a pattern. wasm has no instruction to prefetch.
void touch(const volatile std::byte* data, Index bytes) {
  for (Index i = 0; i < bytes; i += kCacheLine) static_cast<void>(std::byte{data[i]});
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

}  // namespace

bool Pattern::choose_level(const Plan& plan, int cell_bytes) {
  if (plan.weight[0] < kLightestPlan || copies_well(plan)) return false;
  const Index heaviest = std::clamp<Index>(plan.weight[0] / kFewestUses, 64, kHeaviestBlock);
  int64_t layers = 1;
  for (int level = plan.levels - 1; level > 0 && plan.weight[level] <= heaviest; --level) {
    Index to = plan.output_bytes[level], from = plan.input_bytes[level];
    const Axis& axis = plan.axes[level];
    // A long run of small blocks keeps the kernels busier than a few large blocks would.
    const bool has_long_runs =
        level_ == level + 1 && !plan.is_plain(level_) && axis.length >= 3 * kFewestInBatch * group_;
    if (has_long_runs && axis.outputs * 8 <= axis.length * 9) break;
    if (cell_bytes == 0) {
      // `repeat_rows` is faster.
      const int64_t period = axis.period() * plan.output_bytes[level + 1];
      const bool has_long_period = level + 1 == plan.levels && period >= 4 * kBytes;
      if (period > 0 && to >= kLongRun && to >= period * (has_long_period ? 2 : 16)) break;
    } else {
      std::swap(to, from);
      layers *= axis.most_copies();
      const bool is_row_sum = axis.period() > 0 || plan.output_bytes[level + 1] == cell_bytes;
      if (layers > kMostLayers || (is_row_sum && axis.most_copies() > kMostRepeats)) break;
      if (axis.length == cell_bytes && level + 1 == plan.levels && layers > 2) break;
    }
    if (to > kMostBytes || from >= kNone) break;
    const Index group = group_for(to, from, plan.axes[level - 1].length);
    if (group * std::max(to, plan.weight[level]) > kMostBytes || group * from >= kNone) continue;
    level_ = level;
    group_ = group;
    to_bytes_ = to;
    from_bytes_ = from;
    const Index weight = group * plan.weight[level];
    reads_ahead_ = plan.weight[0] > kCachedPlan && weight > 2 * kCacheLine &&
                   std::max(to, from) <= 2 * plan.weight[level];
    const Index batch_bytes = plan.weight[0] > kCachedPlan ? kStreamedBatch : kCachedBatch;
    batch_ =
        std::max(batch_bytes / weight, std::clamp<Index>(kCachedBatch / weight, 8, kFewestInBatch));
  }
  // `gather_rows` is faster on plain blocks.
  return level_ >= 0 && !plan.is_plain(level_);
}

Pattern Pattern::for_copy(const Plan& plan, Bytes fill) {
  Pattern pattern;
  if (pattern.choose_level(plan, 0)) {
    pattern.compile(plan, source_table(plan, pattern.level_).as<uint16_t>(), 1, fill);
  }
  return pattern;
}

// A sum has a table for each layer: layer n holds the nth copy of each cell.
Pattern Pattern::for_sum(const Plan& plan, int cell_bytes) {
  Pattern pattern;
  if (!pattern.choose_level(plan, cell_bytes)) return pattern;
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
  forward_ = compile_group(table, layers, fill, false);
  const Axis& outer = plan.axes[level_ - 1];
  if (outer.is_mirrored() && group_ > 1 && std::max(outer.before, outer.after()) >= group_) {
    backward_ = compile_group(table, layers, fill, true);
  }
}

Swizzles Pattern::compile_group(const uint16_t* table, Index layers, Bytes fill,
                                bool backward) const {
  const Index size = group_ * to_bytes_, last_load = group_ * from_bytes_ - kBytes;
  const Buffer grouped = new_table(layers * size);
  for (Index block = 0; block < layers * group_; ++block) {
    const Index place = backward ? group_ - 1 - block % group_ : block % group_;
    copy_shifted(grouped.as<uint16_t>() + block * to_bytes_, table + block / group_ * to_bytes_,
                 to_bytes_, place * from_bytes_);
  }
  Swizzles swizzles(ceil_div(size, kBytes), kMostTerms);
  for (Index covered = 0; covered < size; covered += kBytes) {
    SwizzleTerm* const start = swizzles.next(layers * kBytes);
    if (start == nullptr) return {};
    const Index to = std::min(covered, size - kBytes);
    SwizzleTerm* next = start;
    // For each byte, the sources that are still missing, in rising order.
    Offsets low[kMostLayers + 1], high[kMostLayers + 1];
    for (Index layer = 0; layer < layers; ++layer) {
      low[layer] = load(grouped.as<uint16_t>() + layer * size + to);
      high[layer] = load(grouped.as<uint16_t>() + layer * size + to + kOffsets);
    }
    low[layers] = high[layers] = simd::splat(kNone);
    const Bytes constant = fill & low_bytes(low[0] >= kNone, high[0] >= kNone);
    // Each load starts at the first missing source, and takes one for each byte that it can.
    do {
      const uint16_t from = std::min<Index>(least(lesser(low[0], high[0])), last_load);
      const auto low_taken = low[0] - from < kBytes, high_taken = high[0] - from < kBytes;
      const Bytes picks =
          low_bytes(low[0] - from, high[0] - from) | ~low_bytes(low_taken, high_taken);
      *next++ = {picks, constant, from, to};
      for (Index layer = 0; layer < layers; ++layer) {
        low[layer] = low_taken ? low[layer + 1] : low[layer];
        high[layer] = high_taken ? high[layer + 1] : high[layer];
      }
    } while (least(lesser(low[0], high[0])) < kNone);
    swizzles.add(next - start);
  }
  return swizzles;
}

template <class T>
void Pattern::apply(Rows to, ConstRows from, Index count) const {
  const Swizzles& swizzles = swizzles_for(from.pitch);
  // A group that is read in reverse starts, in memory, with its last block.
  const Index lowest = from.pitch < 0 ? group_ - 1 : 0;
  const bool reads_ahead = reads_ahead_ && to.pitch == to_bytes_ && from.pitch == from_bytes_;
  const auto run = [&](Index first, Index groups) {
    if (reads_ahead) {
      touch(from.row(first), groups * group_ * from.pitch);
      touch(to.row(first), groups * group_ * to.pitch);
    }
    swizzles.run<T>({to.row(first), group_ * to.pitch},
                    {from.row(first + lowest), group_ * from.pitch}, groups);
  };
  const Index groups = count / group_;
  for (Index done = 0; done < groups; done += batch_) {
    run(done * group_, std::min(batch_, groups - done));
  }
  if (groups * group_ < count) run(count - group_, 1);
}

template void Pattern::apply<uint8_t>(Rows, ConstRows, Index) const;
template void Pattern::apply<float>(Rows, ConstRows, Index) const;
template void Pattern::apply<double>(Rows, ConstRows, Index) const;

}  // namespace tmorph
