#pragma once

#include <array>
#include <cstddef>

#include "core/array.h"
#include "core/function_ref.h"
#include "core/shape.h"

namespace tmorph::bindings {

// One call from JavaScript. Numbers come as embind arguments. Arrays and lists, which would cost a
// microsecond each that way, come in a frame that js/runtime/call.ts fills: first the lists, then
// the arrays. Take them in that order.
class Call {
 public:
  // The next list of integers, of at most kMaxRank.
  Shape list();

  // The next array; `name` is for messages.
  Array input(const char* name);

  // Checks the size of a result, then has JavaScript create it or check `out` against it.
  Array result(DType dtype, const Shape& shape);

 private:
  class HostBytes final : public ExternalBytes {
   public:
    void read(Index offset, Index bytes, std::byte* to) const override;
    void write(Index offset, Index bytes, const std::byte* from) const override;
    int slot = 0;
  };

  Array place(DType dtype, const Shape& shape, double address);

  int next_ = 0;
  int slots_ = 0;
  std::array<HostBytes, 5> host_bytes_;
};

// What a bound function returns; STATUS in js/runtime/call.ts.
enum Status { kDone, kTypeError, kRangeError, kHostError, kOutOfMemory };

// Runs `body` and returns a Status. No exception may reach JavaScript, where each would leak stack.
int guarded(FunctionRef<void(Call&)> body);

}  // namespace tmorph::bindings
