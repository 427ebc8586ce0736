#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <string>
#include <vector>

namespace scanloom {

/// What only some inputs have a use for. An option that serves one of these does nothing unless an input
/// does.
enum class Need : uint8_t {
  spr_palette = 1,
  raw_palette = 2,
  color_key = 4,
  frame_duration = 8,
  layers = 16,
  slices = 32,
  recolor = 64,
  ldtk = 128
};

/// Collects warnings for the caller to print. Safe to share between threads.
class Diagnostics {
 public:
  /// Adds a warning, unless the same one was given before.
  void warn(std::string message);
  void note(Need need) { needs_ |= static_cast<uint8_t>(need); }
  void add(const Diagnostics& other);
  /// Adds the warnings of `other`, each after the name of the file that they are about.
  void add_for_file(const std::string& file, const Diagnostics& other);
  [[nodiscard]] std::vector<std::string> warnings() const;
  /// The sum of those noted.
  [[nodiscard]] uint8_t needs() const { return needs_; }

 private:
  mutable std::mutex mutex_;
  std::vector<std::string> warnings_;
  std::atomic<uint8_t> needs_ = 0;
};

}  // namespace scanloom
