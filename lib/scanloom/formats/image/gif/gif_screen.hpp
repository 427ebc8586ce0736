#pragma once

// A GIF's images are patches on a screen that starts transparent, as browsers show it.

#include <optional>

#include "scanloom/model/sprite.hpp"

namespace scanloom {

/// What happens to a patch's rectangle before the next is drawn.
enum class GifDisposal { unstated, keep, clear, restore };

struct GifPatch {
  /// Indexed, with an opaque palette.
  Image image;
  Point corner;
  /// The index that lets the screen show through.
  std::optional<int> transparent;
  GifDisposal disposal = GifDisposal::unstated;
  int duration = 0;

  [[nodiscard]] Rect area() const { return Rect::at(corner, image.size()); }
};

/// The screen after each patch. A frame is indexed unless it mixes palettes, or has no index to spare for its
/// transparent pixels. Frames of one palette get the same transparent index.
std::vector<Frame> play_gif_patches(const std::vector<GifPatch>& patches, Size screen);

}  // namespace scanloom
