#include "morphology/weighted_pass.h"

#include <algorithm>

namespace tmorph {

WeightedPass::Axis::Axis(const std::vector<Point>& taps, int64_t Point::* axis, int64_t stride,
                         int64_t tile)
    : stride_(stride) {
  places_.reserve(taps.size());
  for (const Point& tap : taps) {
    const auto at = find(tap.*axis);
    if (at == places_.end() || at->offset != tap.*axis) places_.insert(at, {tap.*axis, kNoPlace});
  }
  for (auto first = places_.begin(); first != places_.end(); ++first) {
    if (first->place != kNoPlace) continue;
    Group group{first->offset, first->offset, length_};
    for (auto next = first; next != places_.end() && next->offset - group.last <= tile * stride;
         ++next) {
      if ((next->offset - group.first) % stride != 0) continue;
      group.last = next->offset;
      next->place = group.place + (group.last - group.first) / stride;
    }
    length_ += (group.last - group.first) / stride + tile;
    groups_.push_back(group);
  }
}

std::vector<WeightedPass::Axis::Place>::const_iterator WeightedPass::Axis::find(
    int64_t offset) const {
  return std::partition_point(places_.begin(), places_.end(),
                              [offset](const Place& other) { return other.offset < offset; });
}

Positions WeightedPass::Axis::positions(const Group& group, Span outputs) const {
  return {outputs.begin * stride_ + group.first,
          outputs.size() + (group.last - group.first) / stride_, stride_};
}

WeightedPass::WeightedPass(const WeightedFilter& filter, TileSize largest, WeightedResult result)
    : kernel_(weighted_kernel(filter.dtype, filter.extremum, result)),
      dtype_(filter.dtype),
      depth_(filter.depth),
      start_(filter.start),
      y_(filter.taps, &Point::y, filter.strides.y, largest.cells.y),
      x_(filter.taps, &Point::x, filter.strides.x, largest.cells.x) {
  const int64_t cell_bytes = int64_t{depth_} * size_of(dtype_);
  staged_ = scratch_.add_image({{y_.length(), x_.length()}, largest.planes}, cell_bytes);
  narrow_output_ = scratch_.add_image({{largest.cells.y, 1}, largest.planes}, simd::kBytes);

  offsets_.reserve(filter.taps.size());
  for (const Point& tap : filter.taps) {
    offsets_.push_back(y_.place_of(tap.y) * staged_.pitch + x_.place_of(tap.x) * cell_bytes);
  }
  const Index per_tap = depth_ + simd::kBytes / size_of(dtype_) - 1;
  weights_ = Buffer(std::ssize(filter.taps) * int64_t{per_tap} * size_of(dtype_));
  visit_ordered(dtype_, [&]<class T>(T) {
    if constexpr (sizeof(T) >= sizeof(int32_t)) {
      for (Index tap = 0; tap < std::ssize(filter.taps); ++tap) {
        T* weights = weights_.as<T>() + tap * per_tap;
        for (Index i = 0; i < per_tap; ++i) {
          weights[i] = i < depth_ ? static_cast<T>(filter.weight(tap, i)) : weights[i - depth_];
        }
      }
    }
  });
}

double WeightedPass::cycles_per_cell(double taps, Index cell_bytes) {
  // A cycle for each tap of a vector, and a few to stage and store it.
  return (taps + 3) * static_cast<double>(cell_bytes) / simd::kBytes;
}

void WeightedPass::run(const ImageView& image, const Rect& tile, Rows output,
                       std::byte* scratch) const {
  const Rows staged = staged_.in(scratch);
  for (const Axis::Group& y : y_.groups()) {
    for (const Axis::Group& x : x_.groups()) {
      stage(image, y_.positions(y, tile.rows), x_.positions(x, tile.cols),
            staged.at(y.place, x.place * image.cell_bytes), y_.length());
    }
  }
  const Index rows = tile.rows.size(), bytes = tile.cols.size() * image.cell_bytes;
  const bool is_narrow = bytes < simd::kBytes;
  const Rows target = is_narrow ? narrow_output_.in(scratch) : output;
  const Index lanes = std::max<Index>(bytes, simd::kBytes) / size_of(dtype_);
  const auto reduce = [&](ConstRows from, Rows to, Index count) {
    kernel_({offsets_, weights_.data(), depth_, start_, from, to, count, lanes});
  };
  if (image.planes >= kWeightedRows) {
    // One row of every plane at a time.
    const Index staged_plane = y_.length() * staged.pitch;
    for (Index row = 0; row < rows; ++row) {
      reduce({staged.row(row), staged_plane}, {target.row(row), rows * target.pitch}, image.planes);
    }
  } else {
    for (Index plane = 0; plane < image.planes; ++plane) {
      reduce(staged.at(plane * y_.length(), 0), target.at(plane * rows, 0), rows);
    }
  }
  if (is_narrow) copy_rows(output, target, rows * image.planes, bytes);
}

}  // namespace tmorph
