#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>

namespace tmorph {

constexpr int kCacheLine = 64;

// Fails with a range error for a size that no Buffer can have.
void require_allocatable(int64_t bytes);

// Uninitialised memory that starts on a cache line. Create it on the calling thread only: in V8,
// growing wasm memory on a worker can make other threads trap.
class Buffer {
 public:
  Buffer() = default;
  // Fails with a range error when there is no room.
  explicit Buffer(int64_t bytes);

  std::byte* data() const { return data_.get(); }

  template <class T>
  T* as() const {
    return reinterpret_cast<T*>(data());
  }

  // Hands the memory to the caller, who passes it to std::free.
  std::byte* release() { return data_.release(); }

 private:
  struct Free {
    void operator()(std::byte* data) const { std::free(data); }
  };
  std::unique_ptr<std::byte, Free> data_;
};

}  // namespace tmorph
