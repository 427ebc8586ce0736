#pragma once

#include <cstddef>
#include <span>

#include "scanloom/base/bytes.hpp"
#include "scanloom/model/color.hpp"
#include "scanloom/model/geometry.hpp"
#include "scanloom/model/palette.hpp"

namespace scanloom {

enum class PixelKind { indexed, grey, grey_alpha, rgb, rgba };

/// All that there is to say about a picture but its pixels.
struct ImageLayout {
  Size size;
  PixelKind kind = PixelKind::rgba;
  /// Bits a sample: 8, or 16 with the high byte first. Indices have 8.
  int depth = 8;
  /// Of an indexed picture, with an entry for every index in use.
  Palette palette = {};

  bool operator==(const ImageLayout&) const = default;
  [[nodiscard]] int channels() const { return kind == PixelKind::indexed ? 1 : static_cast<int>(kind); }
  [[nodiscard]] size_t pixel_bytes() const { return static_cast<size_t>(channels() * depth / 8); }
  [[nodiscard]] size_t row_bytes() const { return pixel_bytes() * size.w; }
  /// The same kind of picture at another size.
  [[nodiscard]] ImageLayout resized(Size other) const { return {other, kind, depth, palette}; }
};

/// Pixels by rows from the top, with no padding.
class Image {
 public:
  Image() = default;
  /// All bytes 0. A size past the limits is an Error.
  explicit Image(ImageLayout layout);
  /// Takes `pixels`, which must be as many bytes as the layout needs.
  Image(ImageLayout layout, Bytes pixels);
  /// Copies a frame buffer. `pixels` is the top row, and `pitch` the bytes from one row to the next, which is
  /// negative when they are stored from the bottom up.
  Image(ImageLayout layout, const void* pixels, std::ptrdiff_t pitch);

  bool operator==(const Image&) const = default;
  [[nodiscard]] const ImageLayout& layout() const { return layout_; }
  [[nodiscard]] Size size() const { return layout_.size; }
  [[nodiscard]] int width() const { return layout_.size.w; }
  [[nodiscard]] int height() const { return layout_.size.h; }
  [[nodiscard]] PixelKind kind() const { return layout_.kind; }
  [[nodiscard]] int depth() const { return layout_.depth; }
  [[nodiscard]] bool indexed() const { return layout_.kind == PixelKind::indexed; }
  [[nodiscard]] const Palette& palette() const { return layout_.palette; }
  Palette& palette() { return layout_.palette; }

  std::span<uint8_t> bytes() { return pixels_; }
  [[nodiscard]] ByteView bytes() const { return pixels_; }
  std::span<uint8_t> row(int y) { return bytes().subspan(y * layout_.row_bytes(), layout_.row_bytes()); }
  [[nodiscard]] ByteView row(int y) const {
    return bytes().subspan(y * layout_.row_bytes(), layout_.row_bytes());
  }

  /// A row of an 8-bit RGBA image.
  std::span<Rgba> rgba_row(int y) {
    return {reinterpret_cast<Rgba*>(row(y).data()), static_cast<size_t>(width())};
  }
  [[nodiscard]] std::span<const Rgba> rgba_row(int y) const {
    return {reinterpret_cast<const Rgba*>(row(y).data()), static_cast<size_t>(width())};
  }

  /// A pixel of any kind. 16-bit samples give their high bytes.
  [[nodiscard]] Rgba color_at(Point p) const;

 private:
  ImageLayout layout_;
  Bytes pixels_;
};

/// The picture as 8-bit RGBA.
Image to_rgba(const Image& image);
/// The part inside `area`, in the same kind of pixels. Bytes that lie outside the picture are 0.
Image crop(const Image& image, Rect area);

}  // namespace scanloom
