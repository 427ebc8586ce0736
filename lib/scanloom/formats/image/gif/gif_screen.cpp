#include "scanloom/formats/image/gif/gif_screen.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "scanloom/model/grid.hpp"

namespace scanloom {
namespace {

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

void clear_gif_patch(const GifPatch& patch, Grid<GifInk>& screen) {
  const Rect area = intersect(patch.area(), Rect::of(screen.size()));
  for (int y = area.y; y < area.bottom(); ++y)
    std::ranges::fill(screen.row(y).subspan(area.x, area.w), gif_no_ink);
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

}  // namespace

std::vector<Frame> play_gif_patches(const std::vector<GifPatch>& patches, Size screen) {
  GifPalettes palettes = survey_gif_palettes(patches);
  std::ranges::for_each(palettes.uses, mark_named_transparent);
  Grid<GifInk> inks(screen, gif_no_ink);
  Grid<GifInk> before;
  std::vector<Frame> frames;
  for (const GifPatch& patch : patches) {
    const GifInk number = palettes.number_of_patch[frames.size()];
    if (patch.disposal == GifDisposal::restore) before = inks;
    paint_gif_patch(patch, number, inks);
    frames.push_back({gif_screen_image(inks, number, palettes), patch.duration});
    if (patch.disposal == GifDisposal::restore) inks = before;
    if (patch.disposal == GifDisposal::clear) clear_gif_patch(patch, inks);
  }
  for (size_t i = 0; i < frames.size(); ++i) {
    if (frames[i].image.indexed())
      frames[i].image.palette() = palettes.uses[palettes.number_of_patch[i]].palette;
  }
  return frames;
}

}  // namespace scanloom
