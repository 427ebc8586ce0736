#include "scanloom/render/draw/texture.hpp"

#include <algorithm>

#include "scanloom/model/pixels.hpp"

namespace scanloom {

Texture::Texture(const Image& image, Rect area, std::string file)
    : colors_(area.size()), file_(std::move(file)) {
  if (image.indexed()) {
    palette_ = image.palette();
    indices_ = Grid<Rgba>(area.size());
  }
  for (int y = 0; y < area.h; ++y) {
    const ByteView source = image.row(area.y + y).subspan(area.x * image.layout().pixel_bytes());
    pixels_to_rgba(image.layout(), source, colors_.row(y));
    for (int x = 0; x < indices_.width(); ++x) indices_[{x, y}] = {source[x], 0, 0, colors_[{x, y}].a};
  }
  measure();
}

void Texture::measure() {
  for (int y = 0; y < size().h; ++y) {
    int first = size().w;
    int last = -1;
    for (int x = 0; x < size().w; ++x) {
      const uint8_t alpha = colors_[{x, y}].a;
      if (alpha != 255)
        alpha_kind_ = std::max(alpha_kind_, alpha == 0 ? AlphaKind::masked : AlphaKind::translucent);
      if (alpha == 0) continue;
      first = std::min(first, x);
      last = x;
    }
    // Whole vectors of 8 pixels blend faster than fewer pixels do.
    if (last >= 0)
      drawn_ = unite(drawn_, {first & ~7, y, std::min((last | 7) + 1, size().w) - (first & ~7), 1});
  }
}

std::optional<Palette> shared_palette(std::span<const Texture* const> textures) {
  std::optional<Palette> shared;
  for (const Texture* texture : textures) {
    const Palette& own = texture->palette();
    if (own.colors.empty() || texture->alpha_kind() == AlphaKind::translucent) return std::nullopt;
    if (!shared) shared = own;
    if (!same_entries(*shared, own)) return std::nullopt;
    for (int i = 0; i < own.size(); ++i) {
      if (i == shared->size()) shared->colors.push_back(own.colors[i]);
      shared->colors[i].a = std::max(shared->colors[i].a, own.colors[i].a);
    }
  }
  return shared;
}

}  // namespace scanloom
