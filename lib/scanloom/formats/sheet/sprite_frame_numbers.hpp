#pragma once

// Aseprite's tags and slices count the sprite's frames, and not the sheet's. They differ after
// `--ignore-empty` and
// `--split-layers`, which only the frames' keys show.

#include "scanloom/base/diagnostics.hpp"
#include "scanloom/base/json_field.hpp"
#include "scanloom/model/sheet/atlas.hpp"

namespace scanloom {

/// A run of a sheet's frames that shows the sprite, or one layer of it.
struct SpriteFrameNumbers {
  /// Each frame's number in the sprite, rising.
  std::vector<int> numbers;
  /// Where the run starts in the sheet.
  int first = 0;
  /// Empty unless the layers were split.
  std::string layer = {};
  /// Otherwise the numbers are only positions, and the sprite has no other frames.
  bool from_keys = true;

  /// In the sheet, of the first frame that has this number or a later one.
  [[nodiscard]] int position_of(int number) const;
};

/// One run, or one for each layer. Keys that may count from 0 or from 1 are a warning where that matters.
std::vector<SpriteFrameNumbers> sprite_frame_numbers(const JsonField& meta,
                                                     const std::vector<AtlasFrame>& frames,
                                                     Diagnostics& warnings);

}  // namespace scanloom
