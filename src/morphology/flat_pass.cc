#include "morphology/flat_pass.h"

#include <span>
#include <utility>

namespace tmorph {
namespace {

// Two loads a cycle, less for those that cross a cache line.
constexpr double kCyclesPerLoad = 0.6;

// Runs each node over the whole tile, mostly in place.
class FlatPass final : public TilePass {
 public:
  FlatPass(std::shared_ptr<const FlatPlan> plan, const Rect& reach, FlatKernel kernel,
           Index cell_bytes, Point largest_tile)
      : plan_(std::move(plan)), reach_(reach), kernel_(kernel) {
    const Point staged = Rect::of(largest_tile).swept(reach).size();
    for (int buffer = 0; buffer < plan_->buffers; ++buffer) {
      pitch_ = scratch_.add_image(staged, cell_bytes).pitch;
      // Kernels run on to the end of a block.
      scratch_.add(kFlatBlockBytes);
    }
    buffer_bytes_ = scratch_.bytes() / plan_->buffers;
    for (const FlatPlan::Node& node : plan_->nodes) {
      for (const auto& [source, offset] : node.terms) {
        offsets_.push_back(plan_->nodes[source].buffer * buffer_bytes_ + offset.y * pitch_ +
                           offset.x * cell_bytes);
      }
    }
  }

  void run(const ImageView& image, const Rect& tile, Rows output,
           std::byte* scratch) const override {
    const Rows staged{scratch, pitch_};
    stage(image, tile.swept(reach_), staged);
    std::span<const Index> offsets = offsets_;
    for (const FlatPlan::Node& node : std::span(plan_->nodes).subspan(1)) {
      const std::span<const Index> terms = offsets.first(node.terms.size());
      offsets = offsets.subspan(terms.size());
      const Rect cells = Rect::of(tile.size()).swept(node.needed);
      const Index rows = cells.rows.size(), bytes = cells.cols.size() * image.cell_bytes;
      const Rows from = staged.at(cells.rows.begin, cells.cols.begin * image.cell_bytes);
      const Rows to = from.at(0, node.buffer * buffer_bytes_);
      const bool is_result = offsets.empty();
      if (is_result && bytes >= kFlatBlockBytes) {
        kernel_(from, terms, output, rows, bytes);
        return;
      }
      // Short rows are run as one, with the gaps between them.
      if (const Index blocks = round_up(bytes, kFlatBlockBytes); blocks <= pitch_) {
        kernel_(from, terms, to, rows, blocks);
      } else {
        kernel_(from, terms, to, 1, round_up((rows - 1) * pitch_ + bytes, kFlatBlockBytes));
      }
      if (is_result) copy_rows(output, to, rows, bytes);
    }
  }

 private:
  std::shared_ptr<const FlatPlan> plan_;
  Rect reach_;
  FlatKernel kernel_;
  Index pitch_ = 0, buffer_bytes_;
  // Each term's distance from a cell's place in the first buffer, node after node.
  std::vector<Index> offsets_;
};

}  // namespace

FlatFilter::FlatFilter(const CellSet& shape, DType dtype, Index depth)
    : plan_(flat_plan(shape)),
      reach_(shape.bounds()),
      dtype_(dtype),
      cell_bytes_(depth * size_of(dtype)) {}

TileNeeds FlatFilter::tile_needs() const {
  return {reach_.size() - Point{1, 1}, int64_t{cell_bytes_} * plan_->buffers,
          plan_->cost * kCyclesPerLoad * cell_bytes_ / simd::kBytes};
}

std::unique_ptr<TilePass> FlatFilter::pass(Extremum extremum, Point largest_tile) const {
  return std::make_unique<FlatPass>(plan_, reach_, flat_kernel(dtype_, extremum), cell_bytes_,
                                    largest_tile);
}

}  // namespace tmorph
