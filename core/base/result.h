#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

namespace npud {

enum class ErrorKind { kNotFound, kPermission, kTimeout, kIo, kParse, kTool, kLimit, kInternal };

// The `reason` label of npud_collector_errors_total, in the order of ErrorKind.
inline constexpr auto kErrorKindNames = std::to_array<std::string_view>(
    {"not_found", "permission", "timeout", "io", "parse", "tool", "limit", "internal"});

struct Error {
  ErrorKind kind = ErrorKind::kIo;
  std::string message;  // Names the path or command, and the cause.
  int code = 0;         // errno, where there is one.
};

// "<subject>: <text of errno>", with the kind that the number implies.
Error system_error(std::string_view subject, int code);

template <typename T>
class [[nodiscard]] Result {
 public:
  Result(T value) : content_(std::move(value)) {}
  Result(Error error) : content_(std::move(error)) {}

  explicit operator bool() const { return content_.index() == 0; }
  T& operator*() { return std::get<0>(content_); }
  const T& operator*() const { return std::get<0>(content_); }
  T* operator->() { return &**this; }
  const T* operator->() const { return &**this; }
  const Error& error() const { return std::get<1>(content_); }

  bool failed_with(ErrorKind kind) const { return !*this && error().kind == kind; }
  T value_or(T fallback) && { return *this ? std::move(**this) : std::move(fallback); }

 private:
  std::variant<T, Error> content_;
};

// The outcome of work that gives no value.
using MaybeError = std::optional<Error>;

}  // namespace npud
