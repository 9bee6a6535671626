#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>

namespace tmorph {

// kType: a wrong kind of argument. kRange: a wrong value, shape or size.
enum class ErrorKind { kType, kRange };

// The one exception that this library throws. Only the calling thread throws it.
struct Error {
  ErrorKind kind;
  std::string message;
};

// A value to show in a message: text, an integer or a list of integers.
class Detail {
 public:
  Detail(const char* text) : text_(text) {}
  Detail(std::integral auto number) : number_(static_cast<int64_t>(number)) {}
  template <std::convertible_to<std::span<const int64_t>> List>
  Detail(const List& list) : list_(list), is_list_(true) {}

  void append_to(std::string& message) const;

 private:
  const char* text_ = nullptr;
  int64_t number_ = 0;
  std::span<const int64_t> list_;
  bool is_list_ = false;
};

// Each throws an Error whose message is `pattern` with every % replaced by the next detail.
[[noreturn]] void fail_type(const char* pattern, std::initializer_list<Detail> details = {});
[[noreturn]] void fail_range(const char* pattern, std::initializer_list<Detail> details = {});

}  // namespace tmorph
