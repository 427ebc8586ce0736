#include <fmt/core.h>
#include <gif_lib.h>

#include <algorithm>
#include <memory>

#include "scanloom/base/byte_io.hpp"
#include "scanloom/formats/image/common/image_checks.hpp"
#include "scanloom/formats/image/gif/gif.hpp"
#include "scanloom/formats/image/gif/gif_screen.hpp"

namespace scanloom {
namespace {

/// A 12-bit code gives at most 4096 pixels.
constexpr size_t gif_best_ratio = 2731;

/// giflib over bytes in memory, with its failures as Errors.
class GifSource {
 public:
  explicit GifSource(ByteView file) : in_(file) {
    int code = 0;
    gif_.reset(DGifOpen(this, supply, &code));
    if (!gif_) throw failure(code);
  }

  [[nodiscard]] GifFileType* gif() const { return gif_.get(); }
  [[nodiscard]] size_t remaining() const { return in_.remaining(); }
  void check(int result) const {
    if (result == GIF_ERROR) throw failure(gif_->Error);
  }

 private:
  struct Closer {
    void operator()(GifFileType* gif) const { DGifCloseFile(gif, nullptr); }
  };

  static int supply(GifFileType* gif, GifByteType* out, int count) {
    auto& self = *static_cast<GifSource*>(gif->UserData);
    self.ran_out_ = self.ran_out_ || static_cast<size_t>(count) > self.in_.remaining();
    if (self.ran_out_) return 0;
    std::ranges::copy(self.in_.take(count), out);
    return count;
  }

  [[nodiscard]] Error failure(int code) const {
    const char* cause = GifErrorString(code);
    return in_
        .error(ran_out_ ? "the file is truncated"
                        : fmt::format("the GIF is damaged ({})", cause != nullptr ? cause : "bad block"))
        .hint("copy or save the file again");
  }

  ByteReader in_;
  bool ran_out_ = false;
  std::unique_ptr<GifFileType, Closer> gif_;
};

/// A graphic control applies to the next image, and goes into `next`. Other extensions are skipped.
void read_gif_extension(const GifSource& source, GifPatch& next) {
  int code = 0;
  GifByteType* block = nullptr;
  source.check(DGifGetExtension(source.gif(), &code, &block));
  GraphicsControlBlock control{};
  if (code == GRAPHICS_EXT_FUNC_CODE && block != nullptr) {
    source.check(DGifExtensionToGCB(block[0], block + 1, &control));
    next.duration = control.DelayTime * 10;
    next.disposal = static_cast<GifDisposal>(control.DisposalMode);
    if (control.TransparentColor != NO_TRANSPARENT_COLOR) next.transparent = control.TransparentColor;
  }
  while (block != nullptr) source.check(DGifGetExtensionNext(source.gif(), &block));
}

/// Files often name a transparent index past their palette's end.
Palette gif_patch_palette(const GifFileType& gif, std::optional<int> transparent) {
  const ColorMapObject* map = gif.Image.ColorMap != nullptr ? gif.Image.ColorMap : gif.SColorMap;
  if (map == nullptr) throw Error("there is neither a global nor a local palette");
  Palette palette;
  for (const GifColorType& color : std::span(map->Colors, map->ColorCount))
    palette.colors.push_back({color.Red, color.Green, color.Blue});
  palette.colors.resize(std::max(palette.size(), transparent.value_or(0) + 1));
  return palette;
}

void read_gif_rows(const GifSource& source, int first, int step, Image& image) {
  for (int y = first; y < image.height(); y += step)
    source.check(DGifGetLine(source.gif(), image.row(y).data(), image.width()));
}

/// `pixels` counts those of all the file's images so far.
void read_gif_image(const GifSource& source, GifPatch& patch, int64_t& pixels) {
  source.check(DGifGetImageDesc(source.gif()));
  const GifImageDesc& place = source.gif()->Image;
  const Size size{place.Width, place.Height};
  check_promised_size(size, size.area(), source.remaining(), gif_best_ratio);
  pixels += size.area();
  limits::check(pixels, limits::image_pixels, "pixels in all frames");
  patch.corner = {place.Left, place.Top};
  patch.image = Image({size, PixelKind::indexed, 8, gif_patch_palette(*source.gif(), patch.transparent)});
  read_gif_rows(source, 0, place.Interlace ? 8 : 1, patch.image);
  for (int step = 8; place.Interlace && step > 1; step /= 2)
    read_gif_rows(source, step / 2, step, patch.image);
  check_indices(patch.image);
}

std::vector<GifPatch> read_gif_patches(const GifSource& source) {
  std::vector<GifPatch> patches;
  GifPatch next;
  int64_t pixels = 0;
  for (GifRecordType type{}; type != TERMINATE_RECORD_TYPE;) {
    source.check(DGifGetRecordType(source.gif(), &type));
    if (type == EXTENSION_RECORD_TYPE) read_gif_extension(source, next);
    if (type != IMAGE_DESC_RECORD_TYPE) continue;
    limits::check(std::ssize(patches) + 1, limits::frames, "frames");
    try {
      read_gif_image(source, next, pixels);
    } catch (const Error& error) {
      throw error.at(fmt::format("frame {}", patches.size()));
    }
    patches.push_back(std::exchange(next, {}));
  }
  if (patches.empty()) throw Error("the GIF holds no image");
  return patches;
}

}  // namespace

Sprite decode_gif(ByteView file, Diagnostics& diagnostics) {
  GifSource source(file);
  const std::vector<GifPatch> patches = read_gif_patches(source);
  Rect screen{0, 0, source.gif()->SWidth, source.gif()->SHeight};
  if (screen.empty()) screen = {0, 0, patches.front().area().right(), patches.front().area().bottom()};
  limits::check_image_size(screen.w, screen.h);
  limits::check(screen.size().area() * std::ssize(patches), limits::image_pixels, "pixels in all frames");
  if (!std::ranges::all_of(patches, [&](const GifPatch& patch) { return screen.contains(patch.area()); })) {
    diagnostics.warn(
        fmt::format("a frame reaches outside the {}x{} screen, and is cut off", screen.w, screen.h));
  }
  return {play_gif_patches(patches, screen.size())};
}

}  // namespace scanloom
