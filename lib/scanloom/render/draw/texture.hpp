#pragma once

#include <optional>
#include <span>
#include <string>

#include "scanloom/model/grid.hpp"
#include "scanloom/model/image.hpp"

namespace scanloom {

/// Which alpha values a picture has: only 255, only 0 and 255, or others too.
enum class AlphaKind { opaque, masked, translucent };

/// A tile or sprite made ready for the blitter.
class Texture {
 public:
  /// The part of `image` inside `area`, which lies within it. `file` is where it came from.
  Texture(const Image& image, Rect area, std::string file);
  Texture(const Image& image, std::string file) : Texture(image, Rect::of(image.size()), std::move(file)) {}

  [[nodiscard]] Size size() const { return colors_.size(); }
  [[nodiscard]] const std::string& file() const { return file_; }
  [[nodiscard]] AlphaKind alpha_kind() const { return alpha_kind_; }
  /// Holds every pixel that is not clear.
  [[nodiscard]] Rect drawn() const { return drawn_; }
  [[nodiscard]] const Grid<Rgba>& colors() const { return colors_; }

  /// Empty unless the image was indexed.
  [[nodiscard]] const Palette& palette() const { return palette_; }
  /// Of an indexed image: each pixel's index as its red, with its alpha.
  [[nodiscard]] const Grid<Rgba>& indices() const { return indices_; }

 private:
  void measure();

  Grid<Rgba> colors_;
  Grid<Rgba> indices_;
  Palette palette_;
  std::string file_;
  AlphaKind alpha_kind_ = AlphaKind::opaque;
  Rect drawn_;
};

/// The palette of an indexed picture of these textures, if all are indexed with the same entries and none is
/// translucent. An entry is clear only when it is so for all of them.
std::optional<Palette> shared_palette(std::span<const Texture* const> textures);

}  // namespace scanloom
