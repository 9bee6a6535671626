#include "call.h"

#include <emscripten/bind.h>

#include <algorithm>
#include <cstdint>
#include <exception>
#include <string>

#include "core/error.h"

// Defined in host.js.
extern "C" {
bool host_result(int slot);
void host_read(int slot, int offset, int bytes, std::byte* to);
void host_write(int slot, int offset, int bytes, const std::byte* from);
}

namespace tmorph::bindings {
namespace {

// A list is its length and items. An array is its dtype, its address and the list of its shape. A
// negative address is -1 - phase, for an external array.
constexpr int kFrameLength = 128;
std::array<double, kFrameLength> frame;

std::string error_message;

// JavaScript has refused a result, and holds the error.
struct HostError {};

}  // namespace

void Call::HostBytes::read(Index offset, Index bytes, std::byte* to) const {
  host_read(slot, offset, bytes, to);
}

void Call::HostBytes::write(Index offset, Index bytes, const std::byte* from) const {
  host_write(slot, offset, bytes, from);
}

Shape Call::list() {
  Shape items;
  for (int left = static_cast<int>(frame[next_++]); left > 0; --left) {
    items.push_back(static_cast<int64_t>(frame[next_++]));
  }
  return items;
}

Array Call::input(const char* name) {
  const auto dtype = static_cast<DType>(frame[next_++]);
  const double address = frame[next_++];
  const Shape shape = list();
  checked_bytes(shape, dtype, name);
  return place(dtype, shape, address);
}

// The frame, which has been read by now, carries the shape out and the address back.
Array Call::result(DType dtype, const Shape& shape) {
  checked_bytes(shape, dtype, "the result");
  frame[0] = shape.rank();
  std::copy(shape.begin(), shape.end(), frame.begin() + 1);
  if (!host_result(slots_)) throw HostError{};
  return place(dtype, shape, frame[0]);
}

Array Call::place(DType dtype, const Shape& shape, double address) {
  HostBytes& bytes = host_bytes_[slots_];
  bytes.slot = slots_++;
  if (address >= 0) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): JavaScript holds addresses as numbers.
    return {dtype, shape, reinterpret_cast<std::byte*>(static_cast<uintptr_t>(address))};
  }
  bytes.phase = static_cast<int>(-1 - address);
  return {dtype, shape, nullptr, &bytes};
}

int guarded(FunctionRef<void(Call&)> body) {
  try {
    Call call;
    body(call);
    return kDone;
  } catch (Error& error) {
    error_message = std::move(error.message);
    return error.kind == ErrorKind::kType ? kTypeError : kRangeError;
  } catch (const HostError&) {
    return kHostError;
  } catch (const std::exception&) {
    // Containers are all that throw these. JavaScript words the message, which needs memory too.
    return kOutOfMemory;
  }
}

EMSCRIPTEN_BINDINGS(call) {
  emscripten::function("frameAddress", +[] { return reinterpret_cast<uintptr_t>(frame.data()); });
  emscripten::function("frameLength", +[] { return kFrameLength; });
  emscripten::function("errorMessage", +[] { return error_message; });
}

}  // namespace tmorph::bindings
