#pragma once

#include <mutex>
#include <string>
#include <vector>

namespace scanloom {

/// Collects warnings for the caller to print. Safe to share between threads.
class Diagnostics {
 public:
  /// Adds a warning, unless the same one was given before.
  void warn(std::string message);
  /// Adds the warnings of `other`, each after the name of the file that they are about.
  void add_for_file(const std::string& file, const Diagnostics& other);
  [[nodiscard]] std::vector<std::string> warnings() const;

 private:
  mutable std::mutex mutex_;
  std::vector<std::string> warnings_;
};

}  // namespace scanloom
