#include <fmt/format.h>
#include <gif_lib.h>

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <optional>

#include "scanloom/base/byte_io.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/formats/image/common/image_checks.hpp"
#include "scanloom/formats/image/gif/gif.hpp"
#include "scanloom/model/grid.hpp"
#include "scanloom/model/sprite.hpp"

namespace scanloom {
namespace {

// A GIF's images are patches on a screen that starts transparent, as browsers show it.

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

/// A pixel of the screen: the number of its palette times 256 plus its index.
using GifInk = uint32_t;
constexpr GifInk gif_no_ink = UINT32_MAX;

/// One of a file's distinct palettes.
struct GifPaletteUse {
  Palette palette;
  std::array<bool, 256> painted{};
  std::vector<int> named_transparent = {};
};

struct GifPalettes {
  std::vector<GifPaletteUse> uses;
  std::vector<GifInk> number_of_patch;
};

GifPalettes survey_gif_palettes(const std::vector<GifPatch>& patches) {
  GifPalettes palettes;
  std::map<std::string_view, GifInk> numbers;
  for (const GifPatch& patch : patches) {
    const std::span colors(patch.image.palette().colors);
    const std::string_view key(reinterpret_cast<const char*>(colors.data()), colors.size_bytes());
    const GifInk number = numbers.try_emplace(key, palettes.uses.size()).first->second;
    if (number == palettes.uses.size()) palettes.uses.push_back({patch.image.palette()});
    palettes.number_of_patch.push_back(number);
    GifPaletteUse& use = palettes.uses[number];
    for (const uint8_t index : patch.image.bytes()) use.painted[index] |= index != patch.transparent;
    if (patch.transparent) use.named_transparent.push_back(*patch.transparent);
  }
  return palettes;
}

void mark_named_transparent(GifPaletteUse& use) {
  const auto unpainted =
      std::ranges::find_if(use.named_transparent, [&](int index) { return !use.painted.at(index); });
  if (unpainted != use.named_transparent.end()) use.palette.colors[*unpainted].a = 0;
}

/// For pixels that no patch covers: a new entry, or in a full palette the last that is never painted.
std::optional<int> spare_gif_index(GifPaletteUse& use) {
  if (const auto index = use.palette.transparent_index()) return index;
  if (use.palette.size() < 256) {
    use.palette.colors.push_back(clear_color);
  } else if (const auto unused = std::find(use.painted.rbegin(), use.painted.rend(), false);
             unused != use.painted.rend()) {
    use.palette.colors[use.painted.rend() - unused - 1].a = 0;
  }
  return use.palette.transparent_index();
}

void paint_gif_patch(const GifPatch& patch, GifInk number, Grid<GifInk>& screen) {
  const Rect area = intersect(patch.area(), Rect::of(screen.size()));
  for (int y = area.y; y < area.bottom(); ++y) {
    const ByteView indices = patch.image.row(y - patch.corner.y);
    for (int x = 0; x < area.w; ++x) {
      if (indices[x] != patch.transparent) screen[{area.x + x, y}] = number << 8 | indices[x];
    }
  }
}

/// What lies under a patch, to be put back after it.
Grid<GifInk> inks_under(const GifPatch& patch, const Grid<GifInk>& screen) {
  const Rect area = intersect(patch.area(), Rect::of(screen.size()));
  Grid<GifInk> under(area.size(), gif_no_ink);
  for (int y = 0; y < area.h && patch.disposal == GifDisposal::restore; ++y)
    std::ranges::copy(screen.row(area.y + y).subspan(area.x, area.w), under.row(y).begin());
  return under;
}

void put_inks_back(const Grid<GifInk>& under, Point corner, Grid<GifInk>& screen) {
  for (int y = 0; y < under.height(); ++y)
    std::ranges::copy(under.row(y), screen.row(corner.y + y).begin() + corner.x);
}

Image gif_screen_colors(const Grid<GifInk>& screen, const GifPalettes& palettes) {
  Image image({screen.size(), PixelKind::rgba});
  for (int y = 0; y < screen.height(); ++y) {
    std::ranges::transform(screen.row(y), image.rgba_row(y).begin(), [&](GifInk ink) {
      return ink == gif_no_ink ? clear_color : palettes.uses[ink >> 8].palette.colors[ink & 255];
    });
  }
  return image;
}

/// An indexed result has no palette yet, because a later frame may add the transparent entry.
Image gif_screen_image(const Grid<GifInk>& screen, GifInk number, GifPalettes& palettes) {
  const std::span<const GifInk> inks = screen.cells();
  if (!std::ranges::all_of(inks, [&](GifInk ink) { return ink >> 8 == number || ink == gif_no_ink; })) {
    return gif_screen_colors(screen, palettes);
  }
  const std::optional<int> spare =
      std::ranges::count(inks, gif_no_ink) > 0 ? spare_gif_index(palettes.uses[number]) : 0;
  if (!spare) return gif_screen_colors(screen, palettes);
  Image image({screen.size(), PixelKind::indexed});
  std::ranges::transform(inks, image.bytes().begin(),
                         [&](GifInk ink) { return static_cast<uint8_t>(ink == gif_no_ink ? *spare : ink); });
  return image;
}

/// The screen after each patch from `first` on. A frame is indexed unless it mixes palettes, or has no index
/// to spare for its transparent pixels. Frames of one palette get the same transparent index.
std::vector<Frame> play_gif_patches(const std::vector<GifPatch>& patches, Size screen, size_t first) {
  GifPalettes palettes = survey_gif_palettes(patches);
  std::ranges::for_each(palettes.uses, mark_named_transparent);
  Grid<GifInk> inks(screen, gif_no_ink);
  std::vector<Frame> frames;
  for (size_t i = 0; i < patches.size(); ++i) {
    const GifPatch& patch = patches[i];
    const GifInk number = palettes.number_of_patch[i];
    const bool stays = patch.disposal != GifDisposal::restore && patch.disposal != GifDisposal::clear;
    const Grid<GifInk> under = stays ? Grid<GifInk>() : inks_under(patch, inks);
    paint_gif_patch(patch, number, inks);
    if (i >= first) frames.push_back({gif_screen_image(inks, number, palettes), patch.duration});
    put_inks_back(under, patch.corner, inks);
  }
  for (size_t i = 0; i < frames.size(); ++i) {
    if (frames[i].image.indexed())
      frames[i].image.palette() = palettes.uses[palettes.number_of_patch[first + i]].palette;
  }
  return frames;
}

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
  /// Passes the zeros that some encoders leave between blocks, and says whether the file goes on.
  bool find_block() {
    while (in_.remaining() > 0 && in_.rest()[0] == 0) in_.skip(1);
    return in_.remaining() > 0;
  }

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

struct GifContent {
  std::vector<GifPatch> patches;
  /// What a graphic control has said of the image to come.
  std::optional<GifPatch> next;
  int plays = 1;
};

/// A block starts with its length.
std::string_view gif_block_text(const GifByteType* block) {
  return block == nullptr ? "" : as_text({block + 1, block[0]});
}

void read_gif_extension(const GifSource& source, GifContent& content) {
  int code = 0;
  GifByteType* block = nullptr;
  source.check(DGifGetExtension(source.gif(), &code, &block));
  GraphicsControlBlock control{};
  if (code == GRAPHICS_EXT_FUNC_CODE && block != nullptr) {
    source.check(DGifExtensionToGCB(block[0], block + 1, &control));
    GifPatch& next = content.next ? *content.next : content.next.emplace();
    next.duration = control.DelayTime * 10;
    next.disposal = static_cast<GifDisposal>(control.DisposalMode);
    if (control.TransparentColor != NO_TRANSPARENT_COLOR) next.transparent = control.TransparentColor;
  }
  const bool loops = code == APPLICATION_EXT_FUNC_CODE &&
                     (gif_block_text(block) == "NETSCAPE2.0" || gif_block_text(block) == "ANIMEXTS1.0");
  while (block != nullptr) {
    source.check(DGifGetExtensionNext(source.gif(), &block));
    if (!loops || block == nullptr || block[0] < 3 || block[1] != 1) continue;
    const int again = block[2] | block[3] << 8;
    content.plays = again == 0 ? 0 : again + 1;
  }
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

void check_gif_pixels(int64_t pixels) {
  if (pixels <= limits::image_pixels) return;
  throw Error(fmt::format("{} pixels in all frames is over the limit of {}", pixels, limits::image_pixels))
      .hint("`scanloom convert --frame N` takes one of them");
}

/// `pixels` counts those of all the file's images so far.
void read_gif_image(const GifSource& source, GifPatch& patch, int64_t& pixels) {
  source.check(DGifGetImageDesc(source.gif()));
  const GifImageDesc& place = source.gif()->Image;
  const Size size{place.Width, place.Height};
  check_promised_size(size, size.area(), source.remaining(), gif_best_ratio);
  pixels += size.area();
  check_gif_pixels(pixels);
  patch.corner = {place.Left, place.Top};
  patch.image = Image({size, PixelKind::indexed, 8, gif_patch_palette(*source.gif(), patch.transparent)});
  read_gif_rows(source, 0, place.Interlace ? 8 : 1, patch.image);
  for (int step = 8; place.Interlace && step > 1; step /= 2)
    read_gif_rows(source, step / 2, step, patch.image);
  check_indices(patch.image);
}

/// Stops after `most` images.
GifContent read_gif_content(GifSource& source, size_t most, Diagnostics& diagnostics) {
  GifContent content;
  std::vector<GifPatch>& patches = content.patches;
  int64_t pixels = 0;
  for (GifRecordType type{}; type != TERMINATE_RECORD_TYPE && patches.size() < most;) {
    if (!source.find_block() && !patches.empty() && !content.next) {
      diagnostics.warn(fmt::format("the GIF ends after {} with no trailer; if it has more, copy it again",
                                   counted(std::ssize(patches), "frame")));
      break;
    }
    source.check(DGifGetRecordType(source.gif(), &type));
    if (type == EXTENSION_RECORD_TYPE) read_gif_extension(source, content);
    if (type != IMAGE_DESC_RECORD_TYPE) continue;
    limits::check(std::ssize(patches) + 1, limits::frames, "frames");
    GifPatch& patch = patches.emplace_back(std::exchange(content.next, {}).value_or(GifPatch{}));
    try {
      read_gif_image(source, patch, pixels);
    } catch (const Error& error) {
      throw error.at(fmt::format("frame {}", patches.size() - 1));
    }
  }
  if (patches.empty()) throw Error("the GIF holds no image");
  return content;
}

}  // namespace

Sprite decode_gif(ByteView file, Diagnostics& diagnostics, std::optional<int> frame) {
  GifSource source(file);
  const GifContent content = read_gif_content(source, frame ? *frame + 1 : SIZE_MAX, diagnostics);
  const std::vector<GifPatch>& patches = content.patches;
  const int first = frame.value_or(0);
  check_has_frame(first, std::ssize(patches));
  Rect screen{0, 0, source.gif()->SWidth, source.gif()->SHeight};
  if (screen.empty()) screen = {0, 0, patches.front().area().right(), patches.front().area().bottom()};
  limits::check_image_size(screen.w, screen.h);
  check_gif_pixels(screen.size().area() * (std::ssize(patches) - first));
  if (!std::ranges::all_of(patches, [&](const GifPatch& patch) { return screen.contains(patch.area()); })) {
    diagnostics.warn(
        fmt::format("a frame reaches outside the {}x{} screen, and is cut off", screen.w, screen.h));
  }
  return {
      play_gif_patches(patches, screen.size(), first), {}, patches.size() - first > 1 ? content.plays : 0};
}

}  // namespace scanloom
