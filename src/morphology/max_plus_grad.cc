#include "morphology/max_plus_grad.h"

#include <algorithm>
#include <cstring>
#include <optional>

#include "core/error.h"
#include "core/thread_pool.h"
#include "morphology/blocks.h"
#include "morphology/gradient_sums.h"
#include "morphology/tiling.h"
#include "morphology/weighted_pass.h"

namespace tmorph {
namespace {

// Finding a winner takes half as long again as finding a maximum; then each lane is scattered.
constexpr double kWinnerCost = 1.5;
constexpr double kCyclesPerScatter = 6;

// A colour is shared out in chunks, each with its own sums for the filter. Those are cleared and
// added up on one thread, which should take a small share of the time.
constexpr int64_t kMostChunks = 32;
constexpr int64_t kCyclesPerFilterSum = 64;

// Rows shorter than this are scattered several at a time.
constexpr int64_t kShortRowLanes = 128;

// With fewer blocks of a colour than this, threads would idle.
constexpr int64_t kFewBlocks = 4;

struct Operands {
  const std::byte *input, *grad_output;
  // Null if not wanted.
  std::byte *grad_input, *grad_filter;
};

TileNeeds search_needs(const Taps& taps) {
  TileNeeds needs = taps.tile_needs();
  needs.cycles_per_cell *= kWinnerCost;
  return needs;
}

// Finds the winners of a tile, then scatters its gradient to them.
class Backward {
 public:
  Backward(const Windows& windows, const Taps& taps, const Operands& operands)
      : windows_(windows),
        operands_(operands),
        needs_(search_needs(taps)),
        blocks_(windows, cycles_per_cell(), stacked_planes(taps)),
        tile_(blocks_.size().planes > 1 ? blocks_.size()
                                        : largest_tile(1, blocks_.size().cells, needs_)),
        pass_(taps.filter(), tile_, WeightedResult::kWinner),
        joins_rows_(has_short_rows() && tile_.cells.x == windows.x.outputs),
        cycles_(static_cast<int64_t>(cycles_per_cell() * windows.output_shape.cells() /
                                     windows.depth)) {
    const int64_t affordable =
        cycles_ / (kCyclesPerFilterSum * FilterSums::sums_per_chunk(windows, taps));
    chunks_ = std::min({blocks_.count(0), kMostChunks, 1 + cycles_ / kBlockCycles,
                        std::max<int64_t>(2, affordable - affordable % 2)});
    if (operands.grad_filter != nullptr) filter_sums_.emplace(windows, taps, chunks_);
    if (operands.grad_input != nullptr) {
      input_sums_.emplace(windows, taps, operands.grad_input, blocks_.size().cells,
                          joins_rows_ ? tile_ : TileSize{{1, tile_.cells.x}});
    }
    scratch_.add(pass_.scratch_bytes());
    winners_ = scratch_.add(tile_.planes * tile_.cells.y * tile_.cells.x * windows.cell_bytes());
    sums_ = scratch_.add(input_sums_ ? input_sums_->scratch_bytes() : 0);
  }

  void run() {
    // An image of a few filters' size cannot be scattered on many threads, but it can be searched.
    const int colours = blocks_.colours();
    if (blocks_.count(colours - 1) < kFewBlocks && threads_for(cycles_) > 1 &&
        needs_.cycles_per_cell > kCyclesPerScatter * windows_.depth) {
      find_all_winners();
    }
    for (int colour = 0; colour < colours; ++colour) {
      const int64_t count = blocks_.count(colour), used = std::min(chunks_, count);
      const Job job{static_cast<Index>(used), threads_for(cycles_ / colours), scratch_.bytes()};
      parallel_for(job, [&](Index chunk, std::byte* scratch) {
        for (int64_t i = chunk * count / used; i < (chunk + 1) * count / used; ++i) {
          add_block(blocks_.block(colour, i), chunk, scratch);
        }
      });
    }
    if (filter_sums_) filter_sums_->finish(operands_.grad_filter);
  }

 private:
  double cycles_per_cell() const {
    return needs_.cycles_per_cell + kCyclesPerScatter * windows_.depth;
  }
  bool has_short_rows() const { return windows_.x.outputs * windows_.depth < kShortRowLanes; }

  int64_t stacked_planes(const Taps& taps) const {
    if (!has_short_rows() || InputSums::is_widened(windows_, taps)) return 1;
    return largest_tile(windows_.batch, windows_.output_size(), needs_).planes;
  }

  void find_all_winners() {
    const Shape& shape = windows_.output_shape;
    all_winners_ = Buffer(shape.cells() * size_of(windows_.dtype));
    const Array input{windows_.dtype,
                      {windows_.batch, windows_.y.inputs, windows_.x.inputs, windows_.depth},
                      const_cast<std::byte*>(operands_.input)};
    windows_.run(pass_, needs_, tile_, input, {windows_.dtype, shape, all_winners_.data()});
  }

  // The tile's part of an array of the output's shape.
  ConstRows part_of(const std::byte* array, Index plane, const Rect& tile) const {
    const ConstRows rows{array, static_cast<Index>(windows_.x.outputs * windows_.cell_bytes())};
    return rows.at(plane * windows_.y.outputs + tile.rows.begin,
                   tile.cols.begin * windows_.cell_bytes());
  }

  ConstRows winners_of(Span planes, const Rect& tile, std::byte* scratch) const {
    if (all_winners_.data() != nullptr) return part_of(all_winners_.data(), planes.begin, tile);
    const ConstRows input{operands_.input,
                          static_cast<Index>(windows_.x.inputs * windows_.cell_bytes())};
    const Rows winners{scratch + winners_,
                       static_cast<Index>(tile.cols.size() * windows_.cell_bytes())};
    pass_.run(windows_.view(input.at(planes.begin * windows_.y.inputs, 0),
                            Rect::of(windows_.input_size()), planes.size()),
              tile, winners, scratch);
    return winners;
  }

  void add_block(const Blocks::Block& block, Index chunk, std::byte* scratch) const {
    if (input_sums_) input_sums_->begin(block, scratch + sums_);
    for (int64_t i = 0; i * tile_.cells.y < block.rect.rows.size(); ++i) {
      for (int64_t j = 0; j * tile_.cells.x < block.rect.cols.size(); ++j) {
        const Rect tile{block.rect.rows.piece(i, tile_.cells.y),
                        block.rect.cols.piece(j, tile_.cells.x)};
        const ConstRows winners = winners_of(block.planes, tile, scratch);
        const ConstRows gradient = part_of(operands_.grad_output, block.planes.begin, tile);
        const Index rows = block.planes.size() * tile.rows.size(), joined = joins_rows_ ? rows : 1;
        const Index depth = windows_.depth, lanes = joined * tile.cols.size() * depth;
        for (Index y = 0; y < rows; y += joined) {
          const WonRow row{windows_.dtype, winners.row(y), gradient.row(y), lanes, depth};
          if (filter_sums_) filter_sums_->add(chunk, row);
          if (input_sums_) {
            input_sums_->add(block, row, tile.first() + Point{y, 0}, scratch + sums_);
          }
        }
      }
    }
    if (input_sums_) input_sums_->end(block, scratch + sums_);
  }

  const Windows& windows_;
  Operands operands_;
  TileNeeds needs_;
  Blocks blocks_;
  TileSize tile_;
  WeightedPass pass_;
  bool joins_rows_;
  int64_t cycles_, chunks_;
  std::optional<FilterSums> filter_sums_;
  std::optional<InputSums> input_sums_;
  ScratchLayout scratch_;
  Index winners_, sums_;
  Buffer all_winners_;
};

std::optional<Resident> output_of(const Array* array) {
  return array != nullptr ? std::optional(Resident::output(*array)) : std::nullopt;
}

}  // namespace

void check_grad_output(const Windows& windows, const Array& grad_output) {
  if (grad_output.dtype != windows.dtype) {
    fail_type("gradOutput is %, but must be % as the input is",
              {name_of(grad_output.dtype), name_of(windows.dtype)});
  }
  if (grad_output.shape != windows.output_shape) {
    fail_range("gradOutput has shape %, but must have the output's shape %",
               {grad_output.shape, windows.output_shape});
  }
}

void max_plus_grad(const Windows& windows, const Array& input, const Array& filter,
                   const Array& grad_output, const Array* grad_input, const Array* grad_filter) {
  const std::optional<Resident> input_sums = output_of(grad_input),
                                filter_sums = output_of(grad_filter);
  if (grad_output.bytes() > 0) {
    const Resident image = Resident::input(input), weights = Resident::input(filter);
    const Resident gradient = Resident::input(grad_output);
    const Taps taps(windows, weights.data());
    Backward(windows, taps,
             {image.data(), gradient.data(), input_sums ? input_sums->data() : nullptr,
              filter_sums ? filter_sums->data() : nullptr})
        .run();
  } else {
    if (input_sums) std::memset(input_sums->data(), 0, input.bytes());
    if (filter_sums) std::memset(filter_sums->data(), 0, filter.bytes());
  }
  if (input_sums) input_sums->commit();
  if (filter_sums) filter_sums->commit();
}

}  // namespace tmorph
