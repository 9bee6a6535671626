#include "core/buffer.h"

#include <algorithm>
#include <cstdlib>

#include "core/error.h"
#include "core/integers.h"

namespace tmorph {

namespace {

// Brief blocks are cut from this one after another, until all have come back. Native builds have no
// room in it, so that a sanitizer sees the ends of each block.
struct Arena {
#ifdef __wasm__
  static constexpr Index kRoom = 64 * 1024;
#else
  static constexpr Index kRoom = 0;
#endif
  alignas(kCacheLine) std::byte bytes[kRoom + 1];
  Index used, blocks;
} arena;

[[noreturn]] void fail_memory(int64_t bytes) {
  fail_range("out of memory: needs % more bytes, and wasm memory holds 4 GiB at most", {bytes});
}

}  // namespace

void require_allocatable(int64_t bytes) {
  if (bytes > INT32_MAX) fail_memory(bytes);
}

std::byte* allocate_lasting(int64_t bytes) {
  require_allocatable(bytes);
  void* data = nullptr;
  if (posix_memalign(&data, kCacheLine, std::max<size_t>(bytes, 1)) != 0) fail_memory(bytes);
  return static_cast<std::byte*>(data);
}

std::byte* allocate_brief(int64_t bytes) {
  if (bytes >= Arena::kRoom - arena.used) return allocate_lasting(bytes);
  std::byte* const block = arena.bytes + arena.used;
  arena.used += round_up(bytes, kCacheLine);
  ++arena.blocks;
  return block;
}

void free_brief(void* block) {
  const auto offset = reinterpret_cast<uintptr_t>(block) - reinterpret_cast<uintptr_t>(arena.bytes);
  if (offset > Arena::kRoom) return std::free(block);
  if (--arena.blocks == 0) arena.used = 0;
}

}  // namespace tmorph
