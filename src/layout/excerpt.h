#pragma once

#include "core/array.h"

namespace tmorph {

// `bytes` of an array as an array of their own, taken `kept` at a time from places that are `pitch`
// apart. An array that is not external must give them all from one place.
class Excerpt final : public ExternalBytes {
 public:
  Excerpt(const Array& whole, Index start, Index bytes, Index kept, Index pitch);
  Excerpt(const Array& whole, Index start, Index bytes) : Excerpt(whole, start, bytes, bytes, 0) {}
  Excerpt(const Excerpt&) = delete;

  const Array& array() const { return array_; }

  void read(Index offset, Index bytes, std::byte* to) const override;
  void write(Index offset, Index bytes, const std::byte* from) const override;

 private:
  // Calls `visit(done, offset in the whole, bytes)` for each piece of a range.
  template <class Visitor>
  void for_each_piece(Index offset, Index bytes, Visitor visit) const;

  const Array& whole_;
  Index start_, kept_, pitch_;
  Array array_;
};

}  // namespace tmorph
