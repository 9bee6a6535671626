#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <random>
#include <span>

namespace tmorph::testing {

// The choices that make up a random problem. They come from a fuzzer's bytes while those last, and
// from a seed after that, so that one generator serves the unit tests and the fuzz targets.
class Choices {
 public:
  explicit Choices(uint32_t seed, std::span<const uint8_t> bytes = {})
      : random_(seed), bytes_(bytes) {}

  // Both ends included.
  int64_t between(int64_t low, int64_t high) {
    const auto options = static_cast<uint64_t>(high - low) + 1;
    uint64_t drawn = 0;
    for (uint64_t left = options - 1; left > 0; left >>= 8) drawn = drawn << 8 | next_byte();
    return low + static_cast<int64_t>(drawn % options);
  }

  bool one_in(int64_t count) { return between(1, count) == count; }

  template <class T>
  T pick(std::initializer_list<T> options) {
    return options.begin()[between(0, std::ssize(options) - 1)];
  }

  // For bulk data, which would use up a fuzzer's bytes.
  Choices fork() { return Choices(static_cast<uint32_t>(between(0, 0xFFFFFF))); }

 private:
  uint8_t next_byte() {
    return used_ < bytes_.size() ? bytes_[used_++] : static_cast<uint8_t>(random_() >> 8);
  }

  std::mt19937 random_;
  std::span<const uint8_t> bytes_;
  size_t used_ = 0;
};

}  // namespace tmorph::testing
