#include "morphology/staging.h"

namespace tmorph {
namespace {

// Staged cells from `at` on, whose sources are `step` cells apart.
struct Piece {
  int64_t at, length, source, step;
  bool outside;
};

template <class Visitor>
void for_each_piece(Border border, int64_t length, Span held, Positions positions, Visitor visit) {
  const auto [first, count, step] = positions;
  if (border == Border::kWrap && held != Span{0, length}) {
    visit(Piece{0, count, first, 1, false});
    return;
  }
  for (int64_t at = 0; at < count;) {
    const BorderRun run = border_run(border, length, first + at * step, (count - at) * step);
    const int64_t cells = step == 1 ? run.length : ceil_div(run.length, step);
    visit(Piece{at, cells, run.source, run.step * step, run.source == BorderRun::kOutside});
    at += cells;
  }
}

}  // namespace

Rect border_sources(Border border, Point size, const Rect& positions) {
  return {border_sources(border, size.y, positions.rows),
          border_sources(border, size.x, positions.cols)};
}

Rect ImageView::held_sources(const Rect& positions) const {
  // Only cells that wrap around can lie outside.
  const auto within = [](Span cells, Span all) {
    return cells.begin >= all.begin && cells.end <= all.end ? cells : all;
  };
  const Rect cells = border_sources(border, size, positions);
  return cells.empty() ? cells : Rect{within(cells.rows, held.rows), within(cells.cols, held.cols)};
}

void stage(const ImageView& image, Positions rows, Positions cols, Rows to) {
  const Index cell_bytes = image.cell_bytes;
  for_each_piece(image.border, image.size.y, image.held.rows, rows, [&](Piece y) {
    for_each_piece(image.border, image.size.x, image.held.cols, cols, [&](Piece x) {
      const Rows block = to.at(y.at, x.at * cell_bytes);
      if (y.outside || x.outside) {
        fill_rows(block, image.outside, y.length, x.length * cell_bytes);
      } else {
        const ConstRows from{image.at({y.source, x.source}).data,
                             static_cast<Index>(y.step * image.cells.pitch)};
        gather_rows(block, from, y.length, x.length, cell_bytes, x.step * cell_bytes);
      }
    });
  });
}

}  // namespace tmorph
