#include "layout/excerpt.h"

#include <algorithm>

namespace tmorph {

Excerpt::Excerpt(const Array& whole, Index start, Index bytes, Index kept, Index pitch)
    : whole_(whole), start_(start), kept_(kept), pitch_(pitch) {
  array_ = {whole.dtype, {bytes / size_of(whole.dtype)}};
  if (whole.external == nullptr) {
    array_.data = whole.data + start;
  } else {
    array_.external = this;
    phase = (int64_t{whole.external->phase} + start) % kCopyAlignment;
  }
}

template <class Visitor>
void Excerpt::for_each_piece(Index offset, Index bytes, Visitor visit) const {
  for (Index done = 0, piece; done < bytes; done += piece) {
    const Index within = (offset + done) % kept_;
    piece = std::min(kept_ - within, bytes - done);
    visit(done, start_ + (offset + done) / kept_ * pitch_ + within, piece);
  }
}

void Excerpt::read(Index offset, Index bytes, std::byte* to) const {
  for_each_piece(offset, bytes,
                 [&](Index done, Index at, Index piece) { whole_.read(at, piece, to + done); });
}

void Excerpt::write(Index offset, Index bytes, const std::byte* from) const {
  for_each_piece(offset, bytes,
                 [&](Index done, Index at, Index piece) { whole_.write(at, piece, from + done); });
}

}  // namespace tmorph
