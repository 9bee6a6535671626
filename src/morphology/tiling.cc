#include "morphology/tiling.h"

#include <algorithm>
#include <cmath>

#include "core/thread_pool.h"

namespace tmorph {
namespace {

// A tile with a small halo stays in L1. It grows with the halo, to keep the halo's share small, but
// only as far as L2 holds it.
constexpr double kSmallTileBytes = 24 << 10;
constexpr double kLargeTileBytes = 512 << 10;
constexpr double kSidePerHalo = 10;

// Past L2, memory is slower than a larger halo is wasteful.
constexpr int64_t kLeastSidePerHalo = 2;

// Starting a row in memory costs about as much as this many more bytes in it.
constexpr double kRowCostBytes = 384;

// Threads claim several small tiles at once; this many claims each still balance the load.
constexpr int64_t kChunksPerThread = 32;

int64_t piece_length(int64_t total, int64_t pieces, int64_t multiple) {
  return std::min(total, round_up(ceil_div(total, pieces), multiple));
}

}  // namespace

Point largest_tile(Point size, const TileNeeds& needs) {
  const auto cell = static_cast<double>(needs.bytes_per_cell);
  const double halo_y = static_cast<double>(needs.halo.y) + 0.01;
  const double halo_x = static_cast<double>(needs.halo.x) + kRowCostBytes / cell;
  const double cells = std::clamp(kSidePerHalo * kSidePerHalo * halo_y * halo_x,
                                  kSmallTileBytes / cell, kLargeTileBytes / cell);
  const auto side = [](double wanted, int64_t least, int64_t total, int64_t multiple) {
    const int64_t longest = std::max({static_cast<int64_t>(wanted), least, int64_t{1}});
    // A little too large is better than one more cut.
    return piece_length(total, std::max<int64_t>(1, (total + longest * 3 / 4) / longest), multiple);
  };
  const Point least{std::max(kLeastSidePerHalo * needs.halo.y, needs.row_multiple),
                    kLeastSidePerHalo * needs.halo.x};
  // This aspect makes the two halos cost the same.
  const double rows = std::max(std::sqrt(cells * halo_y / halo_x), static_cast<double>(least.y));
  const int64_t cols =
      side(cells / std::min(rows, static_cast<double>(size.y)), least.x, size.x, 1);
  return {side(cells / static_cast<double>(cols), least.y, size.y, needs.row_multiple), cols};
}

void for_each_tile(const Tiling& tiling,
                   FunctionRef<void(Index, const Rect&, std::byte*)> compute) {
  const Point size = tiling.region.size();
  const double cells = static_cast<double>(tiling.planes * size.y * size.x);
  const int threads = threads_for(static_cast<int64_t>(cells * tiling.needs.cycles_per_cell));

  Point cuts{ceil_div(size.y, tiling.largest_tile.y), ceil_div(size.x, tiling.largest_tile.x)};
  // With few tiles, an odd one out would keep the other threads waiting.
  const auto tiles = [&] { return tiling.planes * cuts.y * cuts.x; };
  while (tiles() < 8 * threads && tiles() % threads != 0) {
    ++(size.y >= (cuts.y + 1) * tiling.needs.row_multiple ? cuts.y : cuts.x);
  }
  const Point tile{
      std::min(piece_length(size.y, cuts.y, tiling.needs.row_multiple), tiling.largest_tile.y),
      piece_length(size.x, cuts.x, 1)};
  cuts = {ceil_div(size.y, tile.y), ceil_div(size.x, tile.x)};

  const Span all{0, tiles()};
  const int64_t per_chunk = ceil_div(all.end, kChunksPerThread * threads);
  const auto per_plane = static_cast<Index>(cuts.y * cuts.x), per_row = static_cast<Index>(cuts.x);
  const Job job{static_cast<Index>(ceil_div(all.end, per_chunk)), threads, tiling.scratch_bytes};
  parallel_for(job, [&](Index chunk, std::byte* scratch) {
    const Span mine = all.piece(chunk, per_chunk);
    for (Index index = mine.begin; index < mine.end; ++index) {
      const Index in_plane = index % per_plane;
      const Rect rect{tiling.region.rows.piece(in_plane / per_row, tile.y),
                      tiling.region.cols.piece(in_plane % per_row, tile.x)};
      compute(index / per_plane, rect, scratch);
    }
  });
}

}  // namespace tmorph
