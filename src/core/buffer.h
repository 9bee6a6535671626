#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

// All of these are for the calling thread only: in V8, growing wasm memory on a worker can make
// other threads trap. Each fails with a range error when there is no room.
namespace tmorph {

constexpr int kCacheLine = 64;

// Fails for a size that no block can have.
void require_allocatable(int64_t bytes);

// Uninitialised memory that starts on a cache line, and goes back by std::free.
std::byte* allocate_lasting(int64_t bytes);

// The same for memory that does not outlive the call. Small blocks cost next to nothing, where
// malloc's lock would take a good part of a small call's time.
std::byte* allocate_brief(int64_t bytes);
void free_brief(void* block);

class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(int64_t bytes) : data_(allocate_brief(bytes)) {}

  std::byte* data() const { return data_.get(); }

  template <class T>
  T* as() const {
    return reinterpret_cast<T*>(data());
  }

 private:
  struct Free {
    void operator()(std::byte* data) const { free_brief(data); }
  };
  std::unique_ptr<std::byte, Free> data_;
};

template <class T>
struct BriefAllocator {
  using value_type = T;

  T* allocate(size_t count) {
    return reinterpret_cast<T*>(allocate_brief(static_cast<int64_t>(count) * sizeof(T)));
  }
  void deallocate(T* items, size_t) { free_brief(items); }
  bool operator==(const BriefAllocator&) const = default;
};

template <class T>
using BriefVector = std::vector<T, BriefAllocator<T>>;

}  // namespace tmorph
