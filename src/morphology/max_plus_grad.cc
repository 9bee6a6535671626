#include "morphology/max_plus_grad.h"

#include <algorithm>
#include <cstring>
#include <optional>
#include <vector>

#include "core/error.h"
#include "core/thread_pool.h"
#include "morphology/blocks.h"
#include "morphology/scatter.h"
#include "morphology/tiling.h"
#include "morphology/weighted_pass.h"

namespace tmorph {
namespace {

// Finding a winner takes half as long again as finding a maximum; then each lane is scattered.
constexpr double kWinnerCost = 1.5;
constexpr double kCyclesPerScatter = 4;

// A colour is shared out in chunks, each with its own sums for the filter. Those are cleared and
// added up on one thread, which should take a small share of the time.
constexpr int64_t kMostChunks = 32;
constexpr int64_t kCyclesPerFilterSum = 64;

// An input cell collects one term for each tap at most. Up to this many, float32 holds their sum
// to about 1e-5.
constexpr Index kMostNarrowTerms = 256;

struct Operands {
  const std::byte *input, *grad_output;
  // Cleared, or null if not wanted.
  std::byte *grad_input, *grad_filter;
};

class Backward {
 public:
  Backward(const Windows& windows, const Taps& taps, const Operands& operands)
      : windows_(windows),
        taps_(taps),
        operands_(operands),
        cycles_per_cell_(taps.tile_needs().cycles_per_cell * kWinnerCost +
                         kCyclesPerScatter * windows.depth),
        blocks_(windows, cycles_per_cell_),
        tile_(largest_tile(1, blocks_.size(), taps.tile_needs()).cells),
        pass_(taps.filter(), {tile_}, WeightedResult::kWinner),
        is_widened_(operands.grad_input != nullptr && windows.dtype == DType::kFloat32 &&
                    taps.count() > kMostNarrowTerms),
        sums_per_chunk_(round_up((taps.count() + int64_t{1}) * sums_per_tap(windows.depth),
                                 kCacheLine / sizeof(double))),
        sums_width_(windows.x.inputs) {
    scratch_.add(pass_.scratch_bytes());
    winners_ = scratch_.add_image({tile_}, windows.cell_bytes());
    if (is_widened_) {
      sums_width_ = windows.x.most_inputs_of(blocks_.size().x);
      wide_sums_ =
          scratch_.add(element({windows.y.most_inputs_of(blocks_.size().y), 0}) * sizeof(double));
    }
    tap_offsets_.resize(taps.count() + 1);
    for (Index tap = 0; tap < taps.count(); ++tap)
      tap_offsets_[tap + 1] = element(taps.offset(tap) - taps.offset(0));
    lane_offsets_.resize(tile_.x * windows.depth);
    for (Index lane = 0, depth = windows.depth; lane < std::ssize(lane_offsets_); ++lane) {
      lane_offsets_[lane] =
          lane < depth ? lane : lane_offsets_[lane - depth] + windows.x.stride * depth;
    }
  }

  void run() const {
    const auto cycles =
        static_cast<int64_t>(cycles_per_cell_ * windows_.output_shape.cells() / windows_.depth);
    const int64_t affordable =
        std::max<int64_t>(2, cycles / (kCyclesPerFilterSum * sums_per_chunk_));
    const int64_t chunks = std::min(
        {blocks_.count(0), kMostChunks, 1 + cycles / kBlockCycles, affordable - affordable % 2});
    const bool wants_filter = operands_.grad_filter != nullptr;
    const int64_t sums_bytes =
        wants_filter ? chunks * sums_per_chunk_ * int64_t{sizeof(double)} : 0;
    const Buffer sums(sums_bytes);
    std::memset(sums.data(), 0, sums_bytes);
    for (int colour = 0; colour < blocks_.colours(); ++colour) {
      const int64_t count = blocks_.count(colour), used = std::min(chunks, count);
      const Job job{static_cast<Index>(used), threads_for(cycles / blocks_.colours()),
                    scratch_.bytes()};
      parallel_for(job, [&](Index chunk, std::byte* scratch) {
        double* filter_sums = wants_filter ? sums.as<double>() + chunk * sums_per_chunk_ : nullptr;
        for (int64_t i = chunk * count / used; i < (chunk + 1) * count / used; ++i) {
          add_block(blocks_.block(colour, i), filter_sums, scratch);
        }
      });
    }
    if (wants_filter) write_grad_filter(sums.as<double>(), chunks);
  }

 private:
  // The position of a cell's first channel among the input's sums.
  int64_t element(Point cell) const { return (cell.y * sums_width_ + cell.x) * windows_.depth; }

  void add_block(const Blocks::Block& block, double* filter_sums, std::byte* scratch) const {
    const WindowAxis &y = windows_.y, &x = windows_.x;
    const Index depth = windows_.depth, cell_bytes = windows_.cell_bytes();
    const Index plane_offset = block.plane * y.inputs * x.inputs * cell_bytes;
    const ImageView image =
        windows_.view({operands_.input + plane_offset, static_cast<Index>(x.inputs * cell_bytes)},
                      Rect::of(windows_.input_size()));
    const ConstRows gradient{
        operands_.grad_output + block.plane * y.outputs * x.outputs * cell_bytes,
        static_cast<Index>(x.outputs * cell_bytes)};
    const Rows winners = winners_.in(scratch);
    const Rect reached{y.inputs_of(block.rect.rows), x.inputs_of(block.rect.cols)};
    if (is_widened_)
      std::memset(scratch + wide_sums_, 0, element({reached.rows.size(), 0}) * sizeof(double));

    for (int64_t i = 0; i * tile_.y < block.rect.rows.size(); ++i) {
      for (int64_t j = 0; j * tile_.x < block.rect.cols.size(); ++j) {
        const Rect tile{block.rect.rows.piece(i, tile_.y), block.rect.cols.piece(j, tile_.x)};
        pass_.run(image, tile, winners, scratch);
        for (int64_t out_y = tile.rows.begin; out_y < tile.rows.end; ++out_y) {
          const WonRow row{windows_.dtype, winners.row(out_y - tile.rows.begin),
                           gradient.row(out_y) + tile.cols.begin * cell_bytes,
                           static_cast<Index>(tile.cols.size() * depth), depth};
          if (filter_sums != nullptr) scatter_to_filter(row, filter_sums);
          if (operands_.grad_input == nullptr) continue;
          const Point window{out_y * y.stride, tile.cols.begin * x.stride};
          scatter_to_input(
              row, is_widened_
                       ? input_sums(DType::kFloat64, scratch + wide_sums_, window - reached.first())
                       : input_sums(windows_.dtype, operands_.grad_input + plane_offset, window));
        }
      }
    }
    if (is_widened_)
      add_wide_sums(reinterpret_cast<double*>(scratch + wide_sums_), reached,
                    operands_.grad_input + plane_offset);
  }

  // For a row whose first window is at `window`, from the cell whose sum is at `data`.
  InputSums input_sums(DType dtype, std::byte* data, Point window) const {
    const WindowAxis &y = windows_.y, &x = windows_.x;
    const Point first_tap = taps_.count() > 0 ? taps_.offset(0) : Point{};
    return {dtype,
            data,
            static_cast<Index>(element(window + first_tap)),
            lane_offsets_.data(),
            tap_offsets_.data(),
            static_cast<Index>(element({std::max<int64_t>(window.y - y.pad, 0), 0})),
            static_cast<Index>(element({0, std::max(window.x - x.pad, -x.inputs)}))};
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
    const Index depth = windows_.depth, pitch = sums_per_tap(depth);
    for (Index chunk = 1; chunk < chunks; ++chunk) {
      const double* more = sums + chunk * sums_per_chunk_;
      for (Index i = 0; i < sums_per_chunk_; ++i) sums[i] += more[i];
    }
    const auto total = [&](Index number, Index channel) {
      double sum = 0;
      for (Index i = channel; i < pitch; i += depth) sum += sums[number * pitch + i];
      return windows_.extremum == Extremum::kMax ? sum : 0 - sum;
    };
    visit_float(windows_.dtype, [&]<class T>(T) {
      for (Index number = 0; number <= taps_.count(); ++number) {
        const Index cell = number == 0 ? taps_.default_cell() : taps_.cell(number - 1);
        const bool shares_default = number > 0 && cell == taps_.default_cell();
        for (Index channel = 0; channel < depth; ++channel) {
          reinterpret_cast<T*>(operands_.grad_filter)[cell * depth + channel] =
              static_cast<T>(total(number, channel) + (shares_default ? total(0, channel) : 0));
        }
      }
    });
  }

  const Windows& windows_;
  const Taps& taps_;
  Operands operands_;
  double cycles_per_cell_;
  Blocks blocks_;
  Point tile_;
  WeightedPass pass_;
  // Whether a block's sums for the input are taken in float64, in scratch.
  bool is_widened_;
  int64_t sums_per_chunk_, sums_width_;
  ScratchLayout scratch_;
  ScratchImage winners_;
  Index wide_sums_ = 0;
  // By tap number, from the first tap; and by lane of a tile, from its first window.
  std::vector<Index> tap_offsets_, lane_offsets_;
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
    Backward(windows, taps,
             {image.data(), gradient.data(), input_sums ? input_sums->data() : nullptr,
              filter_sums ? filter_sums->data() : nullptr})
        .run();
  }
  if (input_sums) input_sums->commit();
  if (filter_sums) filter_sums->commit();
}

}  // namespace tmorph
