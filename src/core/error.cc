#include "core/error.h"

namespace tmorph {
namespace {

[[noreturn]] void fail(ErrorKind kind, const char* pattern, std::initializer_list<Detail> details) {
  std::string message;
  const Detail* next = details.begin();
  for (const char* c = pattern; *c != '\0'; ++c) {
    if (*c == '%' && next != details.end()) {
      (next++)->append_to(message);
    } else {
      message += *c;
    }
  }
  throw Error{kind, std::move(message)};
}

}  // namespace

void Detail::append_to(std::string& message) const {
  if (!is_list_) {
    message += text_ != nullptr ? text_ : std::to_string(number_).c_str();
    return;
  }
  message += '[';
  for (const int64_t& item : list_) {
    if (&item != list_.data()) message += ", ";
    Detail(item).append_to(message);
  }
  message += ']';
}

void fail_type(const char* pattern, std::initializer_list<Detail> details) {
  fail(ErrorKind::kType, pattern, details);
}

void fail_range(const char* pattern, std::initializer_list<Detail> details) {
  fail(ErrorKind::kRange, pattern, details);
}

}  // namespace tmorph
