#include "core/bands.h"

#include <algorithm>

#include "core/buffer.h"
#include "core/thread_pool.h"

namespace tmorph {
namespace {

// A band is this many times the rows that it shares with its neighbours, which are copied and
// computed twice, unless that would make it larger than kLargestBand.
constexpr int64_t kRowsPerSharedRow = 12;
constexpr int64_t kLargestBand = 8 << 20;

// Where each band lies in the two arrays.
class BandPlan {
 public:
  BandPlan(const Array& input, const Array& output, const LocalOperation& operation,
           Index band_bytes)
      : operation_(operation),
        input_plane_(input.bytes() / operation.planes),
        output_plane_(output.bytes() / operation.planes),
        input_row_(input_plane_ / std::max<Index>(operation.input_rows, 1)),
        output_row_(output_plane_ / operation.output_rows),
        rows_(operation.output_rows) {
    const int64_t plane = std::max(input_plane_, output_plane_);
    if (plane <= band_bytes) {
      planes_ = even_piece(operation.planes, band_bytes / plane);
    } else {
      const int64_t row = ceil_div(plane, rows_);
      const int64_t middle = rows_ / 2;
      const int64_t shared = operation.rows_needed({middle, middle + 1}).size() * input_row_ / row;
      const int64_t wanted = std::min((shared - 1) * kRowsPerSharedRow, kLargestBand / row);
      rows_ = even_piece(rows_, std::max({band_bytes / row, wanted, 2 * (shared - 1)}));
    }
    bands_per_plane_ = ceil_div(operation.output_rows, rows_);
  }

  Index count() const { return ceil_div(operation_.planes, planes_) * bands_per_plane_; }
  Index first_plane(Index index) const { return index / bands_per_plane_ * planes_; }

  // Without its pointers.
  Band band(Index index) const {
    const Span rows = Span{0, operation_.output_rows}.piece(index % bands_per_plane_, rows_);
    return {std::min(planes_, operation_.planes - first_plane(index)),
            bands_per_plane_ == 1 ? Span{0, operation_.input_rows} : operation_.rows_needed(rows),
            rows};
  }

  int64_t input_bytes(const Band& band) const {
    return band.planes * band.input_rows.size() * input_row_;
  }
  int64_t output_bytes(const Band& band) const {
    return band.planes * band.output_rows.size() * output_row_;
  }
  int64_t input_offset(Index index, int64_t row) const {
    return first_plane(index) * input_plane_ + row * input_row_;
  }
  int64_t output_offset(Index index, int64_t row) const {
    return first_plane(index) * output_plane_ + row * output_row_;
  }
  bool wraps(const Band& band) const {
    return band.input_rows.begin < 0 || band.input_rows.end > operation_.input_rows;
  }

  // Copies the band's input rows to `to`.
  void read(const Array& input, Index index, const Band& band, std::byte* to) const {
    if (!wraps(band)) {
      input.read(input_offset(index, band.input_rows.begin), input_bytes(band), to);
      return;
    }
    for (int64_t row = band.input_rows.begin; row < band.input_rows.end;) {
      const int64_t source = floor_mod(row, operation_.input_rows);
      const int64_t rows = std::min(band.input_rows.end - row, operation_.input_rows - source);
      input.read(input_offset(index, source), rows * input_row_, to);
      to += rows * input_row_;
      row += rows;
    }
  }

  Index bands_per_plane() const { return bands_per_plane_; }

 private:
  const LocalOperation& operation_;
  int64_t input_plane_, output_plane_, input_row_, output_row_;
  Index planes_ = 1, rows_, bands_per_plane_ = 1;
};

// Room for two bands: one being computed, and one being copied.
class DoubleBuffer {
 public:
  DoubleBuffer(int64_t bytes, Index bands)
      : pitch_(round_up(bytes + kCopyAlignment, kCacheLine)),
        buffer_(bytes > 0 ? Buffer(pitch_ * std::min<Index>(bands, 2)) : Buffer()) {}

  std::byte* room(Index index) const { return buffer_.data() + index % 2 * pitch_; }

 private:
  int64_t pitch_;
  Buffer buffer_;
};

}  // namespace

void for_each_band(const Array& input, const Array& output, const LocalOperation& operation,
                   FunctionRef<void(const Band&)> compute, Index band_bytes) {
  if (input.external == nullptr && output.external == nullptr) {
    compute({operation.planes,
             {0, operation.input_rows},
             {0, operation.output_rows},
             input.data,
             output.data});
    return;
  }
  const BandPlan plan(input, output, operation, band_bytes);
  const Index count = plan.count();
  const auto is_copied = [&](const Band& band) {
    return input.external != nullptr || plan.wraps(band);
  };
  int64_t largest_input = 0;
  for (Index index = 0; index < plan.bands_per_plane(); ++index) {
    const Band band = plan.band(index);
    if (is_copied(band)) largest_input = std::max(largest_input, plan.input_bytes(band));
  }
  const DoubleBuffer inputs(largest_input, count);
  const DoubleBuffer outputs(output.external != nullptr ? plan.output_bytes(plan.band(0)) : 0,
                             count);

  const auto fetch = [&](Index index) {
    Band band = plan.band(index);
    const int64_t from = plan.input_offset(index, band.input_rows.begin);
    const int64_t to = plan.output_offset(index, band.output_rows.begin);
    if (!is_copied(band)) {
      band.input = input.data + from;
    } else if (plan.input_bytes(band) > 0) {
      std::byte* copy = input.place_copy(inputs.room(index), from);
      plan.read(input, index, band, copy);
      band.input = copy;
    }
    band.output =
        output.external != nullptr ? output.place_copy(outputs.room(index), to) : output.data + to;
    return band;
  };
  const auto deliver = [&](Index index, const Band& band) {
    if (output.external == nullptr) return;
    output.write(plan.output_offset(index, band.output_rows.begin), plan.output_bytes(band),
                 band.output);
  };

  Band previous, current = fetch(0), next;
  for (Index index = 0; index < count; ++index) {
    const auto work = [&] { compute(current); };
    const auto copy_neighbours = [&] {
      if (index > 0) deliver(index - 1, previous);
      if (index + 1 < count) next = fetch(index + 1);
    };
    if (count == 1) {
      work();
    } else {
      overlap(work, copy_neighbours);
    }
    previous = current;
    current = next;
  }
  deliver(count - 1, previous);
}

}  // namespace tmorph
