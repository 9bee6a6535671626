#pragma once

#include <cstddef>
#include <cstdint>

#include "core/function_ref.h"
#include "core/integers.h"
#include "morphology/geometry.h"

// Cuts an output into tiles that fit a core's cache and keep every thread busy.
namespace tmorph {

struct TileNeeds {
  // The rows and columns beyond its own that a tile reads.
  Point halo;
  // Scratch for each cell of a tile.
  int64_t bytes_per_cell;
  // One thread's time for a cell.
  double cycles_per_cell;
  // A tile's height is a multiple of this, where the output allows.
  int64_t row_multiple = 1;
};

// The largest tile to use on an output of `size`, which is not empty.
Point largest_tile(Point size, const TileNeeds& needs);

struct Tiling {
  Index planes;
  // The part of each plane to compute.
  Rect region;
  Point largest_tile;
  TileNeeds needs;
  int64_t scratch_bytes;
};

// Calls `compute(plane, tile, scratch)` for tiles that cover the region, on the pool's threads.
void for_each_tile(const Tiling& tiling, FunctionRef<void(Index, const Rect&, std::byte*)> compute);

}  // namespace tmorph
