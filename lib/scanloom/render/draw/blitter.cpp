#include "scanloom/render/draw/blitter.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "scanloom/model/rgb_kernels.hpp"
#include "scanloom/render/draw/blend_kernels.hpp"

namespace scanloom {
namespace {

constexpr int warp_one = 1 << 16;

/// Steps in 16.16 fixed point from the area's left edge, and breaks ties downwards, as Qt does for Tiled.
void sample_warped(const Grid<Rgba>& texels, const Warp& warp, Point start, std::span<Rgba> out) {
  const auto du = static_cast<int64_t>(warp.du_dx * warp_one);
  const auto dv = static_cast<int64_t>(warp.dv_dx * warp_one);
  int64_t u = static_cast<int64_t>(std::floor((warp.u + start.y * warp.du_dy) * warp_one)) - 1 + start.x * du;
  int64_t v = static_cast<int64_t>(std::floor((warp.v + start.y * warp.dv_dy) * warp_one)) - 1 + start.x * dv;
  for (Rgba& color : out) {
    const int64_t x = std::clamp<int64_t>(u >> 16, 0, texels.width() - 1);
    const int64_t y = std::clamp<int64_t>(v >> 16, 0, texels.height() - 1);
    const bool shows = warp.clamps || (x == u >> 16 && y == v >> 16);
    color = shows ? texels[{static_cast<int>(x), static_cast<int>(y)}] : clear_color;
    u += du;
    v += dv;
  }
}

void sample_flipped(const Grid<Rgba>& texels, Flips flips, Point start, std::span<Rgba> out) {
  const Size size = flips.transpose ? Size{texels.height(), texels.width()} : texels.size();
  const ptrdiff_t across = flips.transpose ? texels.width() : 1;
  const ptrdiff_t down = flips.transpose ? 1 : texels.width();
  const int y = start.y % size.h;
  const Rgba* line = texels.cells().data() + (flips.y ? size.h - 1 - y : y) * down;
  const Rgba* first = flips.x ? line + (size.w - 1) * across : line;
  const ptrdiff_t step = flips.x ? -across : across;
  for (int x = start.x % size.w; !out.empty(); x = 0) {
    const int count = std::min(size.w - x, static_cast<int>(out.size()));
    for (int i = 0; i < count; ++i) out[i] = first[(x + i) * step];
    out = out.subspan(count);
  }
}

/// Tiled tints a pixel as it would look over white, and then gives it back its alpha.
void tint_colors(std::span<Rgba> colors, Rgba tint) {
  for (Rgba& color : colors) {
    const auto tinted = [&](int own, int by) {
      return static_cast<uint8_t>(((own * color.a + 255 * (255 - color.a)) * by + 255 * 255 / 2) /
                                  (255 * 255));
    };
    color = {tinted(color.r, tint.r), tinted(color.g, tint.g), tinted(color.b, tint.b),
             static_cast<uint8_t>((color.a * tint.a + 127) / 255)};
  }
}

void sample_texels(const DrawItem& item, const Grid<Rgba>& texels, Point start, std::span<Rgba> out) {
  if (item.warp) {
    sample_warped(texels, *item.warp, start - item.area.corner(), out);
  } else {
    sample_flipped(texels, item.flips, start - item.area.corner(), out);
  }
  if (item.tint != no_tint) tint_colors(out, item.tint);
}

Rgba raster_operation(Blend blend, Rgba source, Rgba target) {
  if (blend == Blend::copy) return source.with_alpha(255);
  if (source.a == 0) return target;
  const auto bits = [&](uint8_t a, uint8_t b) {
    return static_cast<uint8_t>(blend == Blend::bit_and ? a & b : blend == Blend::bit_or ? a | b : a ^ b);
  };
  return {bits(source.r, target.r), bits(source.g, target.g), bits(source.b, target.b)};
}

void combine_block(const DrawItem& item, const BlockPair& blocks) {
  const AlphaKind alpha_kind = item.texture->alpha_kind();
  if (item.blend != Blend::alpha) {
    for (int y = 0; y < blocks.size.h; ++y) {
      const Rgba* source = blocks.source + y * blocks.source_stride;
      Rgba* target = blocks.target + y * blocks.target_stride;
      for (int x = 0; x < blocks.size.w; ++x) target[x] = raster_operation(item.blend, source[x], target[x]);
    }
  } else if (item.opacity != 255 || item.tint.a != 255 || alpha_kind == AlphaKind::translucent) {
    blend_block(blocks, item.opacity);
  } else if (alpha_kind == AlphaKind::masked || item.warp) {
    mask_block(blocks);
  } else {
    copy_block(blocks);
  }
}

Rgba* canvas_pixel(const Canvas& canvas, Point at) {
  return canvas.pixels + (at.y - canvas.area.y) * canvas.stride + (at.x - canvas.area.x);
}

/// Draws straight from the texture.
void blit_plain(const DrawItem& item, const Grid<Rgba>& texels, const Canvas& canvas) {
  const Rect drawn = item.blend == Blend::copy ? item.area : item.texture->drawn().moved(item.area.corner());
  const Rect area = intersect(drawn, item.part_of(canvas.area));
  if (area.empty()) return;
  combine_block(item, {&texels[area.corner() - item.area.corner()], static_cast<size_t>(texels.width()),
                       canvas_pixel(canvas, area.corner()), canvas.stride, area.size()});
}

/// Draws through a short row of samples.
void blit_sampled(const DrawItem& item, const Grid<Rgba>& texels, const Canvas& canvas) {
  constexpr int longest = 128;
  std::array<Rgba, longest> samples;
  const Rect area = item.part_of(canvas.area);
  for (int y = area.y; y < area.bottom(); ++y) {
    for (int x = area.x; x < area.right(); x += longest) {
      const int count = std::min(longest, area.right() - x);
      sample_texels(item, texels, {x, y}, std::span(samples).first(count));
      combine_block(item, {samples.data(), 0, canvas_pixel(canvas, {x, y}), 0, {count, 1}});
    }
  }
}

/// Whether it shows its texture as that is, once.
bool is_unchanged(const DrawItem& item) {
  return !item.warp && item.flips == Flips{} && item.tint == no_tint &&
         item.area.size() == item.texture->size();
}

}  // namespace

void blit(const DrawItem& item, const Canvas& canvas) {
  const Grid<Rgba>& texels = canvas.indexed ? item.texture->indices() : item.texture->colors();
  if (is_unchanged(item)) {
    blit_plain(item, texels, canvas);
  } else {
    blit_sampled(item, texels, canvas);
  }
}

bool is_plain_copy(const DrawItem& item) {
  return is_unchanged(item) && item.blend == Blend::alpha && item.opacity == 255 &&
         item.texture->alpha_kind() == AlphaKind::opaque;
}

void copy_as_rgb(const DrawItem& item, Rect area, Image& rows, Point corner) {
  const Rect part = item.part_of(area);
  const Point in_texture = part.corner() - item.area.corner();
  const Point in_rows = part.corner() - corner;
  drop_alpha_of_block(&item.texture->colors()[in_texture], item.area.w, &rows.row(in_rows.y)[3 * in_rows.x],
                      rows.layout().row_bytes(), part.size());
}

void sample_item(const DrawItem& item, Point start, std::span<Rgba> out) {
  sample_texels(item, item.texture->colors(), start, out);
}

}  // namespace scanloom
