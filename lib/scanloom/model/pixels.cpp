#include "scanloom/model/pixels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "scanloom/base/error.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/model/rgb_kernels.hpp"

namespace scanloom {
namespace {

void samples_to_rgba(const ImageLayout& layout, const uint8_t* pixel, std::span<Rgba> out) {
  const size_t sample = layout.depth / 8;
  const size_t stride = layout.pixel_bytes();
  const size_t next_color = layout.channels() >= 3 ? sample : 0;
  const bool has_alpha = layout.channels() % 2 == 0;
  for (Rgba& color : out) {
    color = {pixel[0], pixel[next_color], pixel[2 * next_color],
             has_alpha ? pixel[stride - sample] : uint8_t{255}};
    pixel += stride;
  }
}

}  // namespace

void pixels_to_rgba(const ImageLayout& layout, ByteView pixels, std::span<Rgba> out) {
  if (layout.kind == PixelKind::indexed) {
    const std::span<const Rgba> colors = layout.palette.colors;
    for (size_t i = 0; i < out.size(); ++i) out[i] = pixels[i] < colors.size() ? colors[pixels[i]] : Rgba{};
  } else if (layout.kind == PixelKind::rgba && layout.depth == 8) {
    std::copy_n(pixels.data(), out.size_bytes(), reinterpret_cast<uint8_t*>(out.data()));
  } else if (layout.kind == PixelKind::rgb && layout.depth == 8) {
    add_opaque_alpha(pixels.data(), out);
  } else {
    samples_to_rgba(layout, pixels.data(), out);
  }
}

Image to_rgba(const Image& image) {
  Image result({image.size(), PixelKind::rgba});
  for (int y = 0; y < image.height(); ++y) pixels_to_rgba(image.layout(), image.row(y), result.rgba_row(y));
  return result;
}

Image filled_image(Size size, Rgba color) {
  Image image({size, PixelKind::rgba});
  for (int y = 0; y < size.h; ++y) std::ranges::fill(image.rgba_row(y), color);
  return image;
}

Image crop(const Image& image, Rect area) {
  Image part(image.layout().resized(area.size()));
  paste(image, part, Point{} - area.corner());
  return part;
}

void paste(const Image& source, Image& target, Point corner) {
  const Rect area = intersect(Rect::at(corner, source.size()), Rect::of(target.size()));
  if (area.empty()) return;
  const size_t step = source.layout().pixel_bytes();
  for (int y = area.y; y < area.bottom(); ++y) {
    std::memcpy(&target.row(y)[area.x * step], &source.row(y - corner.y)[(area.x - corner.x) * step],
                area.w * step);
  }
}

void check_image(const Image& image) {
  if (image.width() <= 0 || image.height() <= 0) throw Error("the picture is empty");
  if (image.depth() != 8 && (image.depth() != 16 || image.indexed()))
    throw Error(
        fmt::format("{} pixels cannot have {} bits a sample", kind_name(image.kind()), image.depth()));
  if (!image.indexed()) return;
  const int entries = image.palette().size();
  limits::check(entries, limits::palette_colors, "palette entries");
  const auto past = std::ranges::find_if(image.bytes(), [&](uint8_t index) { return index >= entries; });
  if (past == image.bytes().end()) return;
  const auto at = past - image.bytes().begin();
  throw Error(fmt::format("index {} is past the palette's {} entries", *past, entries))
      .at(fmt::format("pixel ({},{})", at % image.width(), at / image.width()));
}

bool has_transparency(const Image& image) {
  const ByteView bytes = image.bytes();
  if (image.indexed()) {
    std::array<bool, 256> see_through{};
    for (int i = 0; i < image.palette().size(); ++i) see_through.at(i) = image.palette().colors[i].a != 255;
    return std::ranges::count(see_through, true) > 0 &&
           std::ranges::any_of(bytes, [&](uint8_t index) { return see_through[index]; });
  }
  if (image.layout().channels() % 2 != 0) return false;
  const size_t stride = image.layout().pixel_bytes();
  const size_t sample = image.depth() / 8;
  for (size_t end = stride; end <= bytes.size(); end += stride) {
    if ((bytes[end - sample] & bytes[end - 1]) != 255) return true;
  }
  return false;
}

Image with_one_transparent_index(Image image) {
  const Palette& palette = image.palette();
  const std::optional<int> first = palette.transparent_index();
  if (!image.indexed() || !first) return image;
  for (uint8_t& index : image.bytes()) index = palette.colors[index].a == 0 ? *first : index;
  return image;
}

std::string_view kind_name(PixelKind kind) {
  constexpr std::array<std::string_view, 5> names{"indexed", "grey", "grey-alpha", "rgb", "rgba"};
  return names.at(static_cast<size_t>(kind));
}

}  // namespace scanloom
