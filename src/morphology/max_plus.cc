#include "morphology/max_plus.h"

#include "core/bands.h"
#include "morphology/tiling.h"
#include "morphology/weighted_pass.h"

namespace tmorph {

void max_plus(const Windows& windows, const Array& input, const Array& filter,
              const Array& output) {
  if (output.bytes() == 0) return;
  const Resident weights = Resident::input(filter);
  const Taps taps(windows, weights.data());
  const Point tile = largest_tile(windows.output_size(), taps.tile_needs());
  const WeightedPass pass(taps.filter(), tile);

  const Index cell_bytes = windows.cell_bytes();
  const Index input_pitch = windows.x.inputs * cell_bytes,
              output_pitch = windows.x.outputs * cell_bytes;
  const auto rows_needed = [&](Span rows) { return windows.y.inputs_of(rows); };
  const LocalOperation operation{static_cast<Index>(windows.batch),
                                 static_cast<Index>(windows.y.inputs),
                                 static_cast<Index>(windows.y.outputs), rows_needed};
  for_each_band(input, output, operation, [&](const Band& band) {
    const Tiling tiling{band.planes,
                        {band.output_rows, {0, windows.x.outputs}},
                        tile,
                        kWeightedRows,
                        WeightedPass::cycles_per_cell(taps.count(), cell_bytes),
                        pass.scratch_bytes()};
    for_each_tile(tiling, [&](Index plane, const Rect& rect, std::byte* scratch) {
      const std::byte* image = band.input + plane * band.input_rows.size() * input_pitch;
      const Index row = plane * band.output_rows.size() + rect.rows.begin - band.output_rows.begin;
      pass.run(windows.view(image, band.input_rows), rect,
               Rows{band.output, output_pitch}.at(row, rect.cols.begin * cell_bytes), scratch);
    });
  });
}

}  // namespace tmorph
