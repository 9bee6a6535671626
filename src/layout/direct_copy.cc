#include "layout/direct_copy.h"

#include <algorithm>

#include "layout/excerpt.h"
#include "layout/streaming.h"

namespace tmorph {
namespace {

// The run that repays a row's calls in JavaScript: its copy alone, with zeros beside it, and with
// another border, which goes through memory.
constexpr Index kLongRun = 2560, kLongZeroedRun = 3584, kLongBorderedRun = 8192;

// The way through memory also reads what a crop drops, so each dropped byte counts for this many
// more of the run, from this length on.
constexpr Index kRunPerDroppedByte = 3, kShortestRun = 384;

// What repays the call into JavaScript for some rows.
constexpr Index kLargeMove = 32 * 1024;

bool is_zero(simd::Bytes fill) { return simd::load_as<uint64_t>(&fill) == 0; }

struct DirectCopy {
  const Plan& plan;
  simd::Bytes fill;
  const Array& input;
  const Array& output;
  Mover mover;

  // Does `at.rows` blocks of `level`. There are several only on the level of runs.
  void copy_blocks(int level, const Move& at) const {
    const Axis& axis = plan.axes[level];
    const Index size = plan.output_bytes[level + 1], pitch = plan.input_bytes[level + 1];
    const int levels_left = plan.level_of_runs() - level;
    for (Index position = 0; position < axis.outputs;) {
      const BorderRun run = axis.run(position, levels_left > 1 ? position + 1 : axis.outputs);
      Move move = at;
      move.to += position * size;
      move.from += run.source * pitch;
      move.bytes = run.length * size;
      if (run.source == BorderRun::kOutside) {
        const Axis constant{0, move.rows * move.bytes, 0, 0};
        move.from = Move::kZeros;
        is_zero(fill) ? mover(move) : stream({&constant, 1}, move, 0, 0);
      } else if (levels_left > 0) {
        copy_blocks(level + 1, {move.to, size, move.from, run.step * pitch,
                                static_cast<Index>(run.length), 0});
      } else if (run.step == 1 || run.length == 1) {
        mover(move);
      } else {
        // A reversed or repeated run is the symmetric border ahead of its cells.
        const Index cells = run.step == 0 ? 1 : run.length;
        const Axis axes[] = {Axis::untouched(move.rows),
                             {cells, run.length, 0, cells, run.length, 0, Border::kSymmetric},
                             Axis::untouched(size)};
        stream(axes, move, move.from - (cells - 1) * size, cells * size);
      }
      position += run.length;
    }
  }

  // Makes the rows of `move` from `bytes` of each input row, the first of which are at `from`.
  void stream(std::span<const Axis> axes, const Move& move, Index from, Index bytes) const {
    const Excerpt source(input, from, move.rows * bytes, bytes, move.from_pitch);
    const Excerpt target(output, move.to, move.rows * move.bytes, move.bytes, move.to_pitch);
    stream_copy({axes, 1}, fill, source.array(), target.array());
  }
};

}  // namespace

bool suits_direct_copy(const Plan& plan, simd::Bytes fill) {
  const int level = plan.level_of_runs();
  const Axis& axis = plan.axes[level];
  const int64_t cells = axis.head + axis.length, run = plan.run_bytes();
  const int64_t rows = level > 0 ? plan.axes[level - 1].head + plan.axes[level - 1].length : 1;
  if (run * rows < kLargeMove) return false;
  if (axis.outputs == cells) {
    const int64_t dropped = plan.input_bytes[level] - run;
    return run >= kShortestRun && run + dropped * kRunPerDroppedByte >= kLongRun;
  }
  if (axis.border == Border::kConstant && is_zero(fill)) return run >= kLongZeroedRun;
  return run >= kLongBorderedRun && (axis.border == Border::kWrap || 2 * cells >= axis.outputs);
}

void direct_copy(const Plan& plan, simd::Bytes fill, const Array& input, const Array& output,
                 Mover mover) {
  DirectCopy{plan, fill, input, output, mover}.copy_blocks(0, {0, 0, 0, 0, 1, 0});
}

}  // namespace tmorph
