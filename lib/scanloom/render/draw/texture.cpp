#include "scanloom/render/draw/texture.hpp"

#include <algorithm>

#include "scanloom/model/common_palette.hpp"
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
  std::vector<PaletteUse> uses;
  for (const Texture* texture : textures) {
    if (texture->alpha_kind() == AlphaKind::translucent) return std::nullopt;
    // Transparent pixels are never drawn, so only the opaque entries count.
    PaletteUse& use = uses.emplace_back(PaletteUse{&texture->palette(), {}});
    for (int i = 0; i < use.palette->size(); ++i) use.used[i] = use.palette->colors[i].a == 255;
  }
  return common_palette(uses);
}

}  // namespace scanloom
