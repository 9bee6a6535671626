#include "morphology/max_plus_grad.h"

#include <algorithm>
#include <cstring>
#include <optional>
#include <vector>

#include "core/error.h"
#include "core/thread_pool.h"
#include "morphology/scatter.h"
#include "morphology/tiling.h"
#include "morphology/weighted_pass.h"

namespace tmorph {
namespace {

// Finding a winner takes a quarter longer than finding a maximum; then each lane is scattered.
constexpr double kCyclesPerTap = 1.25;
constexpr double kCyclesPerScatter = 4;

// A block is worth a claim from about this much work, and there are this many if the output allows.
constexpr int64_t kBlockCycles = 60'000;
constexpr int64_t kEnoughBlocks = 16;

// Chunks of a colour, each with its own sums for the filter, unless those would pass kSumsBytes.
constexpr int64_t kMostChunks = 32;
constexpr int64_t kSumsBytes = 8 << 20;

// An input cell collects a term for each tap at most. Up to this many, float32 sums are right to
// 1e-5.
constexpr Index kMostNarrowTerms = 256;

// Enough turns that additions to one tap's sum overlap.
constexpr Index kLeastFilterLanes = 4;

// The output in blocks that depend on shapes alone. Blocks of one colour, like squares of one kind
// in a 2 by 2 pattern, reach no input cell in common, so threads can scatter them at once.
class Blocks {
 public:
  Blocks(const Windows& windows, double cycles_per_cell)
      : batch_(windows.batch), outputs_(windows.output_size()) {
    const auto least = [](const WindowAxis& axis) { return (axis.span() - 1) / axis.stride; };
    const auto side = [](int64_t total, int64_t wanted) {
      return std::clamp<int64_t>(wanted, 1, total);
    };
    const auto cells = static_cast<int64_t>(kBlockCycles / cycles_per_cell);
    const int64_t rows =
        std::max({cells / outputs_.x, least(windows.y) + 1, 2 * int64_t{kWeightedRows}});
    size_ = {side(outputs_.y, round_up(rows, kWeightedRows)), outputs_.x};
    if (batch_ >= kEnoughBlocks / 2 && outputs_.y <= 4 * size_.y) size_.y = outputs_.y;
    count_.y = ceil_div(outputs_.y, size_.y);
    if (batch_ * count_.y < kEnoughBlocks / 2) {
      const int64_t cols =
          std::max({cells / size_.y, least(windows.x) + 1, outputs_.x / kEnoughBlocks});
      size_.x = side(outputs_.x, cols);
    }
    count_.x = ceil_div(outputs_.x, size_.x);
    period_ = {least(windows.y) > 0 && count_.y > 1 ? 2 : 1,
               least(windows.x) > 0 && count_.x > 1 ? 2 : 1};
  }

  Point size() const { return size_; }
  int colours() const { return period_.y * period_.x; }
  int64_t count(int colour) const { return batch_ * grid(colour).y * grid(colour).x; }

  struct Block {
    Index plane;
    Rect rect;
  };

  Block block(int colour, int64_t index) const {
    const Point cuts = grid(colour), first = corner(colour);
    const Rect all = Rect::of(outputs_);
    return {static_cast<Index>(index / (cuts.y * cuts.x)),
            {all.rows.piece(first.y + index / cuts.x % cuts.y * period_.y, size_.y),
             all.cols.piece(first.x + index % cuts.x * period_.x, size_.x)}};
  }

 private:
  Point corner(int colour) const { return {colour / period_.x, colour % period_.x}; }
  Point grid(int colour) const {
    return {ceil_div(count_.y - corner(colour).y, period_.y),
            ceil_div(count_.x - corner(colour).x, period_.x)};
  }

  int64_t batch_;
  Point outputs_, size_, count_, period_;
};

class Backward {
 public:
  Backward(const Windows& windows, const Taps& taps, const std::byte* input,
           const std::byte* grad_output, std::byte* grad_input, std::byte* grad_filter)
      : windows_(windows),
        taps_(taps),
        input_(input),
        grad_output_(grad_output),
        grad_input_(grad_input),
        grad_filter_(grad_filter),
        cycles_per_cell_(
            WeightedPass::cycles_per_cell(taps.count() * kCyclesPerTap, windows.cell_bytes()) +
            kCyclesPerScatter * windows.depth),
        blocks_(windows, cycles_per_cell_),
        tile_(largest_tile(blocks_.size(), taps.tile_needs())),
        pass_(taps.filter(), tile_, WeightedResult::kWinner),
        widened_(grad_input != nullptr && windows.dtype == DType::kFloat32 &&
                 taps.count() > kMostNarrowTerms),
        scatter_(scatter_kernel(windows.dtype, widened_ ? DType::kFloat64 : windows.dtype,
                                grad_input != nullptr, grad_filter != nullptr)),
        filter_lanes_(round_up(kLeastFilterLanes, windows.depth)),
        sums_per_chunk_(
            round_up((taps.count() + 1) * int64_t{filter_lanes_}, kCacheLine / sizeof(double))) {
    const auto reach = [](const WindowAxis& axis, int64_t outputs) {
      return std::min(axis.inputs, (outputs - 1) * axis.stride + axis.span());
    };
    sums_width_ = widened_ ? reach(windows.x, blocks_.size().x) : windows.x.inputs;
    scratch_.add(pass_.scratch_bytes());
    winners_ = scratch_.add_image(tile_, windows.cell_bytes());
    wide_sums_bytes_ =
        widened_ ? reach(windows.y, blocks_.size().y) * sums_width_ * windows.depth * 8 : 0;
    wide_sums_ = scratch_.add(wide_sums_bytes_);
    input_offsets_.resize(taps.count() + 1);
    for (Index tap = 0; tap < taps.count(); ++tap) {
      input_offsets_[tap + 1] = element(taps.offset(tap) - taps.offset(0));
    }
  }

  void run() const {
    const int64_t cycles = cycles_per_cell_ * windows_.output_shape.cells() / windows_.depth;
    const int64_t chunks = std::min({blocks_.count(0), kMostChunks, 1 + cycles / kBlockCycles,
                                     2 + kSumsBytes / 8 / sums_per_chunk_});
    const int64_t sums_bytes = grad_filter_ != nullptr ? chunks * sums_per_chunk_ * 8 : 0;
    const Buffer sums(sums_bytes);
    std::memset(sums.data(), 0, sums_bytes);
    for (int colour = 0; colour < blocks_.colours(); ++colour) {
      const int64_t count = blocks_.count(colour), used = std::min(chunks, count);
      const Job job{static_cast<Index>(used), threads_for(cycles / blocks_.colours()),
                    scratch_.bytes()};
      parallel_for(job, [&](Index chunk, std::byte* scratch) {
        double* filter_sums =
            grad_filter_ != nullptr ? sums.as<double>() + chunk * sums_per_chunk_ : nullptr;
        for (int64_t i = chunk * count / used; i < (chunk + 1) * count / used; ++i) {
          add_block(blocks_.block(colour, i), filter_sums, scratch);
        }
      });
    }
    if (grad_filter_ != nullptr) write_grad_filter(sums.as<double>(), chunks);
  }

 private:
  // The index of a cell's first channel among the input's sums.
  int64_t element(Point cell) const { return (cell.y * sums_width_ + cell.x) * windows_.depth; }

  void add_block(const Blocks::Block& block, double* filter_sums, std::byte* scratch) const {
    const WindowAxis &y = windows_.y, &x = windows_.x;
    const Index cell_bytes = windows_.cell_bytes();
    const Index plane_offset = block.plane * y.inputs * x.inputs * cell_bytes;
    const ImageView image = windows_.view(input_ + plane_offset, {0, y.inputs});
    const ConstRows gradient{grad_output_ + block.plane * y.outputs * x.outputs * cell_bytes,
                             static_cast<Index>(x.outputs * cell_bytes)};
    const Rows winners = winners_.in(scratch);
    const Rect reached{y.inputs_of(block.rect.rows), x.inputs_of(block.rect.cols)};
    const Point origin = widened_ ? reached.first() : Point{};
    std::memset(scratch + wide_sums_, 0, wide_sums_bytes_);

    ScatterRow row{};
    row.depth = windows_.depth;
    if (grad_input_ != nullptr)
      row.input_sums = widened_ ? scratch + wide_sums_ : grad_input_ + plane_offset;
    row.input_offsets = input_offsets_.data();
    row.window_step = x.stride * windows_.depth;
    row.filter_sums = filter_sums;
    row.filter_lanes = filter_lanes_;
    const Point first_tap = taps_.count() > 0 ? taps_.offset(0) : Point{};
    for (int64_t i = 0; i * tile_.y < block.rect.rows.size(); ++i) {
      for (int64_t j = 0; j * tile_.x < block.rect.cols.size(); ++j) {
        const Rect tile{block.rect.rows.piece(i, tile_.y), block.rect.cols.piece(j, tile_.x)};
        pass_.run(image, tile, winners, scratch);
        row.cells = tile.cols.size();
        for (int64_t out_y = tile.rows.begin; out_y < tile.rows.end; ++out_y) {
          const Point window = Point{out_y * y.stride, tile.cols.begin * x.stride} - origin;
          row.winners = winners.row(out_y - tile.rows.begin);
          row.gradient = gradient.row(out_y) + tile.cols.begin * cell_bytes;
          row.first_window = element(window + first_tap);
          row.default_row = element({std::max<int64_t>(window.y - y.pad, 0), 0});
          row.default_col = std::max(window.x - x.pad, -x.inputs) * windows_.depth;
          scatter_(row);
        }
      }
    }
    if (widened_)
      add_wide_sums(reinterpret_cast<double*>(scratch + wide_sums_), reached,
                    grad_input_ + plane_offset);
  }

  void add_wide_sums(const double* sums, const Rect& reached, std::byte* plane) const {
    for (int64_t y = 0; y < reached.rows.size(); ++y) {
      float* to =
          reinterpret_cast<float*>(plane) +
          ((reached.rows.begin + y) * windows_.x.inputs + reached.cols.begin) * windows_.depth;
      const double* from = sums + element({y, 0});
      const Index lanes = reached.cols.size() * windows_.depth;
      for (Index lane = 0; lane < lanes; ++lane) to[lane] += static_cast<float>(from[lane]);
    }
  }

  void write_grad_filter(double* sums, int64_t chunks) const {
    const Index depth = windows_.depth;
    for (Index chunk = 1; chunk < chunks; ++chunk) {
      const double* more = sums + chunk * sums_per_chunk_;
      for (Index i = 0; i < sums_per_chunk_; ++i) sums[i] += more[i];
    }
    const auto total = [&](Index number, Index channel) {
      double sum = 0;
      for (Index lane = channel; lane < filter_lanes_; lane += depth)
        sum += sums[number * filter_lanes_ + lane];
      return windows_.extremum == Extremum::kMax ? sum : 0 - sum;
    };
    visit_float(windows_.dtype, [&]<class T>(T) {
      for (Index number = 0; number <= taps_.count(); ++number) {
        const Index cell = number == 0 ? taps_.default_cell() : taps_.cell(number - 1);
        const bool shares_default = number > 0 && cell == taps_.default_cell();
        for (Index channel = 0; channel < depth; ++channel) {
          reinterpret_cast<T*>(grad_filter_)[cell * depth + channel] =
              static_cast<T>(total(number, channel) + (shares_default ? total(0, channel) : 0));
        }
      }
    });
  }

  const Windows& windows_;
  const Taps& taps_;
  const std::byte *input_, *grad_output_;
  std::byte *grad_input_, *grad_filter_;
  double cycles_per_cell_;
  Blocks blocks_;
  Point tile_;
  WeightedPass pass_;
  // Whether a block's sums for the input are taken in float64, in scratch.
  bool widened_;
  ScatterKernel scatter_;
  Index filter_lanes_;
  int64_t sums_per_chunk_, sums_width_;
  ScratchLayout scratch_;
  ScratchImage winners_;
  int64_t wide_sums_, wide_sums_bytes_;
  // By tap number, from the first tap.
  std::vector<Index> input_offsets_;
};

void clear(std::byte* data, Index bytes) {
  constexpr Index kPiece = 128 << 10;
  // About 16 bytes a cycle, outside the nearest caches.
  parallel_for({static_cast<Index>(ceil_div(bytes, kPiece)), threads_for(bytes / 16)},
               [=](Index chunk, std::byte*) {
                 const Span piece = Span{0, bytes}.piece(chunk, kPiece);
                 std::memset(data + piece.begin, 0, piece.size());
               });
}

std::optional<Resident> cleared(const Array* array) {
  if (array == nullptr) return std::nullopt;
  Resident resident = Resident::output(*array);
  clear(resident.data(), array->bytes());
  return resident;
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
  const std::optional<Resident> input_sums = cleared(grad_input),
                                filter_sums = cleared(grad_filter);
  if (grad_output.bytes() > 0) {
    const Resident image = Resident::input(input), weights = Resident::input(filter);
    const Resident gradient = Resident::input(grad_output);
    const Taps taps(windows, weights.data());
    Backward(windows, taps, image.data(), gradient.data(),
             input_sums ? input_sums->data() : nullptr, filter_sums ? filter_sums->data() : nullptr)
        .run();
  }
  if (input_sums) input_sums->commit();
  if (filter_sums) filter_sums->commit();
}

}  // namespace tmorph
