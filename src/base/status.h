// Failure with a message for the user. Abseil's Status and CHECK would do, but they bring 29 more
// shared libraries, which every start would have to load.

#ifndef GYRE_SRC_BASE_STATUS_H_
#define GYRE_SRC_BASE_STATUS_H_

#include <cerrno>
#include <concepts>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace gyre {

// Success has no message, and is the default.
class [[nodiscard]] Status {
 public:
  static Status Error(std::string message) {
    Status status;
    status.message_ = std::move(message);
    return status;
  }
  // Adds what `errno` means.
  static Status SystemError(std::string_view attempt) {
    const char* cause = std::strerror(errno);
    return Error(std::string(attempt) + ": " + cause);
  }

  bool ok() const { return message_.empty(); }
  const std::string& message() const { return message_; }

 private:
  std::string message_;
};

// Converts implicitly from a value and from a failure.
template <typename T>
class [[nodiscard]] StatusOr : public std::optional<T> {
 public:
  template <std::convertible_to<T> Value = T>
  StatusOr(Value value) : std::optional<T>(std::move(value)) {}
  StatusOr(Status failure) : status_(std::move(failure)) {}

  bool ok() const { return this->has_value(); }
  const Status& status() const { return status_; }

 private:
  Status status_;
};

}  // namespace gyre

#endif  // GYRE_SRC_BASE_STATUS_H_
