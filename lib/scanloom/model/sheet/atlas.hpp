#pragma once

#include <optional>
#include <string>
#include <vector>

#include "scanloom/model/sprite.hpp"

namespace scanloom {

/// A position within a frame, as fractions of its untrimmed width and height.
struct Pivot {
  double x = 0;
  double y = 0;

  bool operator==(const Pivot&) const = default;
};

struct AtlasFrame {
  std::string key;
  /// The packed pixels: their corner in the sheet, and their size when upright.
  Rect area;
  /// Where those pixels lie in the untrimmed frame.
  Point offset;
  Size source_size;
  /// In milliseconds; 0 when the file gives none.
  int duration = 0;
  std::optional<Pivot> anchor = {};
  /// Stored a quarter turn clockwise. Other packers do that; we never do.
  bool rotated = false;

  bool operator==(const AtlasFrame&) const = default;
};

struct AtlasAnimation {
  std::string name;
  /// Frame keys in playing order. They may belong to any page.
  std::vector<std::string> keys;
  /// As in Tag.
  int repeat = 0;
  bool ping_pong = false;

  bool operator==(const AtlasAnimation&) const = default;
};

/// One sheet's JSON file. Paths are relative to that file.
struct AtlasPage {
  std::string image;
  /// Of the image, when the file states it.
  std::optional<Size> size = {};
  std::vector<AtlasFrame> frames = {};
  std::vector<AtlasAnimation> animations = {};
  /// The JSON files of the other pages.
  std::vector<std::string> other_pages = {};
  /// Their keys count this page's frames.
  std::vector<Slice> slices = {};
  /// How many of the sheet's pixels make one of the game's.
  double scale = 1;

  bool operator==(const AtlasPage&) const = default;
};

}  // namespace scanloom
