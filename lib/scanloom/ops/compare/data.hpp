#pragma once

// What differs between two files that are not pictures, in the terms of their own kind.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "scanloom/base/bytes.hpp"
#include "scanloom/base/json.hpp"
#include "scanloom/model/map/tile_map.hpp"

namespace scanloom {

/// Collects findings. It keeps only the first few of each kind, so that a flood of one hides no other.
class Findings {
 public:
  void add(const std::string& kind, std::string text);
  /// Counts a further finding of this kind without its text, if that would not be kept.
  bool skips(const std::string& kind);
  [[nodiscard]] bool empty() const { return total_ == 0; }
  /// Those that were kept, and then how many were not.
  [[nodiscard]] std::vector<std::string> lines() const;

 private:
  std::map<std::string, int64_t> count_of_kind_;
  std::vector<std::string> kept_;
  int64_t total_ = 0;
};

/// By value: the order of keys and the spelling of numbers do not count. Each finding starts with `lead` and
/// a path.
void compare_json(const Json& expected, const Json& actual, Findings& findings, const std::string& lead = "");
/// By line, whatever the line ends.
void compare_text(std::string_view expected, std::string_view actual, Findings& findings);
void compare_bytes(ByteView expected, ByteView actual, Findings& findings);

/// By cell, object and property. Neither has to be loaded.
void compare_maps(const TileMap& expected, const TileMap& actual, Findings& findings);
void compare_tilesets(const Tileset& expected, const Tileset& actual, Findings& findings);

}  // namespace scanloom
