#pragma once

#include <exception>
#include <string>

namespace scanloom {

/// The one exception that the library throws. It reads `file: place: message; hint`.
class Error : public std::exception {
 public:
  /// Bad input or failed I/O.
  explicit Error(std::string message);
  /// A wrong command line.
  static Error usage(std::string message);

  /// A copy that names the file, unless one is named already.
  [[nodiscard]] Error in(const std::string& file) const;
  /// A copy that names a byte, pixel, cell, line or JSON path, before any place named already.
  [[nodiscard]] Error at(const std::string& place) const;
  /// A copy that says what to do.
  [[nodiscard]] Error hint(const std::string& advice) const;

  [[nodiscard]] const char* what() const noexcept override { return text_.c_str(); }
  [[nodiscard]] const std::string& file() const { return file_; }
  [[nodiscard]] const std::string& place() const { return place_; }
  [[nodiscard]] const std::string& message() const { return message_; }
  [[nodiscard]] bool is_usage() const { return usage_; }

 private:
  [[nodiscard]] Error with(std::string Error::*part, std::string value) const;

  std::string file_;
  std::string place_;
  std::string message_;
  std::string hint_;
  std::string text_;
  bool usage_ = false;
};

/// Calls `work`, naming `file` in any Error that names none.
template <typename Work>
decltype(auto) in_file(const std::string& file, Work&& work) {
  try {
    return work();
  } catch (const Error& error) {
    throw error.in(file);
  }
}

}  // namespace scanloom
