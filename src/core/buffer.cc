#include "core/buffer.h"

#include <algorithm>

#include "core/error.h"

namespace tmorph {

namespace {

[[noreturn]] void fail_memory(int64_t bytes) {
  fail_range("out of memory: needs % more bytes, and wasm memory holds 4 GiB at most", {bytes});
}

}  // namespace

void require_allocatable(int64_t bytes) {
  if (bytes > INT32_MAX) fail_memory(bytes);
}

Buffer::Buffer(int64_t bytes) {
  require_allocatable(bytes);
  void* data = nullptr;
  if (posix_memalign(&data, kCacheLine, std::max<size_t>(bytes, 1)) != 0) fail_memory(bytes);
  data_.reset(static_cast<std::byte*>(data));
}

}  // namespace tmorph
