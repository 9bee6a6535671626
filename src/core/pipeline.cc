#include "core/pipeline.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <span>

#include "core/buffer.h"

namespace tmorph {
namespace {

// What the caller pays to copy to or from a core with which it shares no cache, as on a processor
// of several dies. Lighter work is done sooner than it is handed over.
constexpr double kCyclesPerHandedByte = 0.125;

// Nothing overlaps the first copies and the last, so this many bytes count twice.
constexpr int64_t kUnhiddenBytes = 1 << 20;

// The pieces under way take no more memory than this for each thread, unless that would leave
// threads idle.
constexpr int64_t kMostBytesUnderWay = 4 << 20;

// One piece for the caller, and two for each worker, which then need not wait for it.
constexpr int slots_for(int threads) { return 2 * threads - 1; }

constexpr Index kNoPiece = -1;

struct Slot {
  std::atomic<Index> piece{kNoPiece};
  // Chunks of the piece.
  std::atomic<Index> untaken{0}, unfinished{0};
};

struct Taken {
  Slot* slot;
  Index chunk;
};

// The caller takes from the newest piece, which it has just copied, and a worker from the oldest.
// Only for a thread that holds a claim, and so is sure to find a chunk.
Taken take(std::span<Slot> slots, bool is_caller) {
  for (;;) {
    Slot* best = nullptr;
    for (Slot& slot : slots) {
      if (slot.untaken > 0 && (best == nullptr || (slot.piece > best->piece) == is_caller)) {
        best = &slot;
      }
    }
    Index left = best != nullptr ? best->untaken.load() : 0;
    if (left > 0 && best->untaken.compare_exchange_weak(left, left - 1)) return {best, left - 1};
  }
}

}  // namespace

void Pipeline::run() const {
  const int64_t pitch = round_up(room_bytes, kCacheLine);
  const int64_t affordable =
      std::max<int64_t>(job.threads * kMostBytesUnderWay / pitch, job.chunks > 1 ? 2 : job.threads);
  const auto slots =
      static_cast<int>(std::min<int64_t>({pieces, slots_for(job.threads), affordable}));
  const Buffer rooms(slots * pitch);
  const auto room = [&](int slot) { return rooms.data() + slot * pitch; };
  if (job.threads == 1) {
    const Buffer scratch = job.scratch_bytes > 0 ? Buffer(job.scratch_bytes) : Buffer();
    for (Index piece = 0; piece < pieces; ++piece) {
      fetch(piece, room(0));
      for (Index chunk = 0; chunk < job.chunks; ++chunk)
        compute(piece, room(0), chunk, scratch.data());
      deliver(piece, room(0));
    }
    return;
  }

  std::array<Slot, slots_for(kMaxThreads)> all;
  const std::span<Slot> used(all.data(), slots);
  int callers_slot = slots - 1;
  const auto do_chunk = [&](bool is_caller, std::byte* scratch) {
    const Taken taken = take(used, is_caller);
    const auto slot = static_cast<int>(taken.slot - used.data());
    if (is_caller) callers_slot = slot;
    compute(taken.slot->piece, room(slot), job.chunks - 1 - taken.chunk, scratch);
    --taken.slot->unfinished;
  };
  Team team(job.threads, job.scratch_bytes, do_chunk);
  Index fetched = 0;
  do {
    // The caller's own slot comes last, and so holds the newest piece.
    for (int i = 1; i <= slots; ++i) {
      const int index = (callers_slot + i) % slots;
      Slot& slot = used[index];
      if (slot.unfinished > 0) continue;
      if (const Index done = slot.piece.exchange(kNoPiece); done != kNoPiece)
        deliver(done, room(index));
      if (fetched == pieces) continue;
      fetch(fetched, room(index));
      slot.piece = fetched++;
      slot.unfinished = job.chunks;
      slot.untaken = job.chunks;
      team.offer(job.chunks);
    }
  } while (team.help());
}

int threads_for(int64_t cycles, int64_t bytes) {
  const auto handed = static_cast<double>(bytes + std::min(bytes, kUnhiddenBytes));
  return threads_for(cycles - static_cast<int64_t>(kCyclesPerHandedByte * handed));
}

}  // namespace tmorph
