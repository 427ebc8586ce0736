#pragma once

#include "scanloom/load/images.hpp"
#include "scanloom/model/sheet/sprite_part.hpp"

namespace scanloom {

/// load_sprite that also takes a tileset, ours or a map editor's, giving a frame with an anchor for each
/// tile, or an atlas, giving its frames with their names, anchors and tags. Safe from any thread.
Sprite load_frames(Loader& loader, const std::string& path, const ImageReadOptions& options = {});

/// How a file is split into several sprites.
struct PartChoice {
  bool split_layers = false;
  bool slices = false;
  /// Only these slices.
  std::vector<std::string> slice_names = {};

  /// Whether it asks for more than one sprite.
  [[nodiscard]] bool splits() const {
    return split_layers || (slice_names.empty() ? slices : slice_names.size() > 1);
  }
};

/// load_frames, split as asked. The parts' names differ, and are safe as paths under a folder. A kind of file
/// that has no layers or slices stays whole, unless one is asked for by name.
std::vector<SpritePart> load_sprite_parts(Loader& loader, const std::string& path,
                                          const ImageReadOptions& options, const PartChoice& choice);

}  // namespace scanloom
