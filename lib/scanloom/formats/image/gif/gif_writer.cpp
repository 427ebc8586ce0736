#include <gif_lib.h>

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include "scanloom/formats/image/common/image_checks.hpp"
#include "scanloom/formats/image/gif/gif.hpp"
#include "scanloom/formats/sample_rows.hpp"
#include "scanloom/model/pixels.hpp"

namespace scanloom {
namespace {

/// A palette as GIF holds it: RGB, padded to a power of two.
struct GifColorTable {
  explicit GifColorTable(const Palette& palette)
      : bits(GifBitSize(palette.size())), rgb(palette_samples(palette, 1 << bits, "rgb")) {}
  [[nodiscard]] ColorMapObject map() {
    return {1 << bits, bits, false, reinterpret_cast<GifColorType*>(rgb.data())};
  }

  int bits;
  Bytes rgb;
};

struct GifWriterCloser {
  void operator()(GifFileType* gif) const { EGifCloseFile(gif, nullptr); }
};

int append_gif_bytes(GifFileType* gif, const GifByteType* bytes, int count) {
  Bytes& file = *static_cast<Bytes*>(gif->UserData);
  file.insert(file.end(), bytes, bytes + count);
  return count;
}

void check_gif_write(int result) {
  if (result == GIF_ERROR) throw Error("the GIF could not be encoded");
}

bool is_clear_in_gif(Rgba color) {
  return color.a < 128;
}

/// A GIF has one, to which the other transparent entries are sent.
int gif_transparent_index(const Palette& palette) {
  const auto found = std::ranges::find_if(palette.colors, is_clear_in_gif);
  return found == palette.colors.end() ? NO_TRANSPARENT_COLOR
                                       : static_cast<int>(found - palette.colors.begin());
}

void write_gif_loop(GifFileType* gif, int plays) {
  const int again = std::max(plays - 1, 0);
  const std::array<uint8_t, 3> loop{1, static_cast<uint8_t>(again), static_cast<uint8_t>(again >> 8)};
  check_gif_write(EGifPutExtensionLeader(gif, APPLICATION_EXT_FUNC_CODE));
  check_gif_write(EGifPutExtensionBlock(gif, 11, "NETSCAPE2.0"));
  check_gif_write(EGifPutExtensionBlock(gif, loop.size(), loop.data()));
  check_gif_write(EGifPutExtensionTrailer(gif));
}

/// Whether each frame can be drawn as a patch on the one before: none has to erase a pixel, and an index
/// means one colour throughout.
bool can_patch_gif_frames(const std::vector<Frame>& frames) {
  return frames.size() > 1 && std::ranges::all_of(frames, [&](const Frame& frame) {
           return frame.image.layout() == frames.front().image.layout() && !has_transparency(frame.image);
         });
}

/// The box around the pixels that differ. A GIF frame has at least one pixel.
Rect changed_gif_area(const Image& before, const Image& after) {
  Rect area;
  for (int y = 0; y < after.height(); ++y) {
    const ByteView row = after.row(y);
    const auto first = std::ranges::mismatch(row, before.row(y)).in1;
    if (first == row.end()) continue;
    const auto end = std::mismatch(row.rbegin(), row.rend(), before.row(y).rbegin()).first.base();
    area = unite(area, {static_cast<int>(first - row.begin()), y, static_cast<int>(end - first), 1});
  }
  return area.empty() ? Rect{0, 0, 1, 1} : area;
}

void write_gif_image(GifFileType* gif, const Image& image, Rect area, const GifColorTable& global,
                     int disposal, int delay) {
  const int transparent = gif_transparent_index(image.palette());
  const GraphicsControlBlock control{disposal, false, delay, transparent};
  std::array<GifByteType, 4> block{};
  EGifGCBToExtension(&control, block.data());
  check_gif_write(EGifPutExtension(gif, GRAPHICS_EXT_FUNC_CODE, block.size(), block.data()));

  GifColorTable table(image.palette());
  const ColorMapObject map = table.map();
  // giflib keeps the last frame's palette unless it is freed here.
  GifFreeMapObject(std::exchange(gif->Image.ColorMap, nullptr));
  check_gif_write(
      EGifPutImageDesc(gif, area.x, area.y, area.w, area.h, false, table.rgb == global.rgb ? nullptr : &map));
  Bytes row(area.w);
  for (int y = area.y; y < area.bottom(); ++y) {
    std::ranges::transform(image.row(y).subspan(area.x, area.w), row.begin(), [&](uint8_t index) {
      return is_clear_in_gif(image.palette().colors[index]) ? static_cast<uint8_t>(transparent) : index;
    });
    check_gif_write(EGifPutLine(gif, row.data(), area.w));
  }
}

/// In hundredths of a second, each rounded so that the frames start as near as they can to their true times.
std::vector<int> gif_delays(const std::vector<Frame>& frames) {
  if (frames.size() == 1 && frames.front().duration == 0) return {0};
  std::vector<int> delays;
  int64_t behind = 0;
  for (const Frame& frame : frames) {
    behind += frame.duration > 0 ? frame.duration : 100;
    const int64_t delay = std::max<int64_t>((behind + 5) / 10, 1);
    limits::check(delay * 10, 655'350, "ms for one frame of a GIF");
    delays.push_back(static_cast<int>(delay));
    behind -= delay * 10;
  }
  return delays;
}

}  // namespace

Bytes encode_gif(const Sprite& sprite) {
  const std::vector<Frame>& frames = sprite.frames;
  Rect screen;
  for (const Frame& frame : frames) {
    if (!frame.image.indexed()) throw Error("a GIF holds indexed pictures only").hint("give a palette");
    check_indices(frame.image);
    screen = unite(screen, Rect::of(frame.image.size()));
  }
  check_side_fits(screen.size(), 65535, "GIF");
  const std::vector<int> delays = gif_delays(frames);
  const Palette& palette = frames.at(0).image.palette();
  GifColorTable global(palette);
  const ColorMapObject map = global.map();

  Bytes file;
  std::unique_ptr<GifFileType, GifWriterCloser> gif(EGifOpen(&file, append_gif_bytes, nullptr));
  if (!gif) throw std::bad_alloc();
  EGifSetGifVersion(gif.get(), true);
  check_gif_write(
      EGifPutScreenDesc(gif.get(), screen.w, screen.h, 8, std::max(gif_transparent_index(palette), 0), &map));
  if (frames.size() > 1 && sprite.plays != 1) write_gif_loop(gif.get(), sprite.plays);
  const bool patches = can_patch_gif_frames(frames);
  for (size_t i = 0; i < frames.size(); ++i) {
    const Image& image = frames[i].image;
    const Rect area =
        patches && i > 0 ? changed_gif_area(frames[i - 1].image, image) : Rect::of(image.size());
    write_gif_image(gif.get(), image, area, global, patches ? DISPOSE_DO_NOT : DISPOSE_BACKGROUND, delays[i]);
  }
  gif.reset();
  return file;
}

}  // namespace scanloom
