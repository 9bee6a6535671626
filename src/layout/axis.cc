#include "layout/axis.h"

namespace tmorph {

BorderRun Axis::run(int64_t position, int64_t end) const {
  if (position < head) return {position, 1, std::min(head, end) - position};
  BorderRun found = border_run(border, length, position - before, end - position);
  if (found.source != BorderRun::kOutside) found.source += first;
  return found;
}

int64_t Axis::most_copies() const {
  if (border == Border::kConstant) return 1;
  if (border == Border::kEdge) return length == 1 ? outputs : std::max(before, after()) + 1;
  const int64_t periods = ceil_div(outputs, period());
  return is_mirrored() ? std::min(2 * periods, ceil_div(2 * outputs, period()) + 1) : periods;
}

Span Axis::sources(Span positions) const {
  const Span cells = border_sources(border, length, positions.shifted(-before)).shifted(first);
  if (positions.begin >= head) return cells;
  return {positions.begin, cells.size() > 0 ? cells.end : std::min(head, positions.end)};
}

Axis Axis::part(Span positions, Span cells) const {
  // Less than a period has been read in the order of its positions.
  if (border == Border::kWrap && positions.size() < length) return untouched(positions.size());
  return {cells.size(), positions.size(),         first - cells.begin,
          length,       before - positions.begin, std::max<int64_t>(head - positions.begin, 0),
          border};
}

}  // namespace tmorph
