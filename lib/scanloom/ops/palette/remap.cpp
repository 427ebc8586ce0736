#include "scanloom/ops/palette/remap.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "scanloom/model/color_depth.hpp"
#include "scanloom/model/common_palette.hpp"
#include "scanloom/model/pixels.hpp"
#include "scanloom/ops/palette/color_key.hpp"
#include "scanloom/ops/palette/shared_palette.hpp"
#include "scanloom/ops/palette/six_bit_merge.hpp"

namespace scanloom {
namespace {

/// Whether `palette` is the picture's own, or has grown from it into padding that the picture does not use.
bool already_has_palette(const Image& image, const Palette& palette) {
  if (!image.indexed()) return false;
  const int bits = std::min(palette.bits, image.palette().bits);
  const auto entry = [&](const Palette& of, int index) {
    return index < of.size() ? at_depth(of.colors[index], bits).with_alpha(255) : Rgba{};
  };
  std::array<bool, 256> replaced{};
  for (int index = 0; index < image.palette().size(); ++index) {
    replaced[index] = index >= palette.size() || entry(image.palette(), index) != entry(palette, index);
    if (replaced[index] && entry(image.palette(), index) != Rgba{}) return false;
  }
  return std::ranges::none_of(image.bytes(), [&](uint8_t index) { return replaced[index]; });
}

/// The same indices and alphas, with the colours of `palette`.
Image with_own_palette_as(Image image, Palette palette) {
  for (int index = 0; index < std::min(palette.size(), image.palette().size()); ++index) {
    palette.colors[index].a = image.palette().colors[index].a;
  }
  image.palette() = std::move(palette);
  return image;
}

/// The picture with its indices kept, when it has that palette and its transparent index can stay.
std::optional<Image> with_indices_kept(const Image& image, const Palette& palette, bool for_spr) {
  if (!image.indexed()) return std::nullopt;
  Image kept = for_spr ? with_transparent_at_zero(image) : image;
  if (!already_has_palette(kept, palette)) return std::nullopt;
  return with_own_palette_as(std::move(kept), palette);
}

Image map_one_frame(const Image& image, const Remapper& remapper, Workers& workers) {
  if (!already_has_palette(image, remapper.palette())) return remapper.remap(image, workers);
  // An SPR needs index 0 for transparency, so those two move and the others stay.
  SlotSet kept;
  for (int index = 1; index < std::min(image.palette().size(), remapper.palette().size()); ++index) {
    kept[index] = image.palette().colors[index].a != 0;
  }
  return remapper.remap_indices(image, kept);
}

/// The first pixel, by rows, whose colour passes `test`. Counting has no early exit, so it is vectorised.
template <typename Test>
std::optional<Point> first_pixel_where(const Image& image, Test test) {
  if (image.indexed() && std::ranges::count_if(image.palette().colors, test) == 0) return std::nullopt;
  std::vector<Rgba> row(image.width());
  for (int y = 0; y < image.height(); ++y) {
    pixels_to_rgba(image.layout(), image.row(y), row);
    if (std::ranges::count_if(row, test) == 0) continue;
    return Point{static_cast<int>(std::ranges::find_if(row, test) - row.begin()), y};
  }
  return std::nullopt;
}

/// The first pixel that would have taken entry `index`, were that not transparent, and has no other near it.
std::optional<Point> pixel_that_lost_entry(const Image& image, const Remapper& remapper, int index) {
  const Rgba lost = remapper.palette().colors[index].with_alpha(255);
  const int bits = remapper.palette().bits;
  const auto is_lost = [=](Rgba color) { return color_word(at_depth(color, bits)) == color_word(lost); };
  const auto is_inexact = [&](Rgba color) { return !is_lost(color) && !remapper.has_entry_for(color); };
  // Black also fills an unused slot, so a near stand-in for it is news only in a picture that is otherwise
  // exact.
  const std::optional<Point> pixel = first_pixel_where(image, is_lost);
  if (pixel && (lost != Rgba{} || !first_pixel_where(image, is_inexact))) return pixel;

  constexpr int glaring_distance = 3 * 32 * 32;
  const int reach = color_distance(lost, remapper.nearest_color(lost));
  if (remapper.rules().reserved[index] || 4 * reach <= glaring_distance) return std::nullopt;
  return first_pixel_where(image, [&](Rgba color) {
    const int to_lost = color_distance(color, lost);
    return color.a == 255 && to_lost < reach &&
           color_distance(color, remapper.nearest_color(color)) > std::max(glaring_distance, 4 * to_lost);
  });
}

/// Such a pixel is either a colour key that was not named, or art that has lost its entry.
std::optional<std::string> lost_entry_warning(const Image& image, const Remapper& remapper) {
  for (const int index : remapper.lost_entries()) {
    const std::optional<Point> pixel = pixel_that_lost_entry(image, remapper, index);
    if (!pixel) continue;
    const Rgba color = image.color_at(*pixel);
    return fmt::format(
        "pixel ({0},{1}) is {2}, and only the transparent entry {3} is near that, so it becomes {4}; give "
        "--transparent '{2}' if it is a colour key, or else use a palette made with `scanloom palette "
        "--reserve {3}`",
        pixel->x, pixel->y, color_text(color), index, color_text(remapper.nearest_color(color)));
  }
  return std::nullopt;
}

}  // namespace

std::vector<Frame> remap_frames(std::vector<Frame> frames, const TargetPalette& target, Diagnostics& warnings,
                                Workers& workers) {
  const bool transparency = std::ranges::any_of(frames, has_transparency, &Frame::image);
  SixBitMergeFinder merges;
  std::optional<std::string> lost_alpha;
  std::optional<std::string> lost_entry;
  std::optional<std::string> lost_twin;
  for (size_t number = 0; number < frames.size(); ++number) {
    Image& image = frames[number].image;
    if (std::optional<Image> kept = with_indices_kept(image, target.palette(), target.rules().for_spr)) {
      image = std::move(*kept);
      continue;
    }
    const Remapper& remapper = target.remapper(transparency);
    if (target.palette().bits == 6) merges.add(image);
    if (transparency && remapper.flattens() && !lost_alpha)
      lost_alpha = translucency_warning(image, "transparent under alpha 128 and else opaque");
    if (!lost_entry) lost_entry = lost_entry_warning(image, remapper);
    if (!lost_twin && !already_has_palette(image, remapper.palette())) {
      if (const std::optional<TwinEntries> twins = twin_entries(image)) lost_twin = twins->warning();
    }
    try {
      image = map_one_frame(image, remapper, workers);
    } catch (const Error& error) {
      throw frames.size() == 1 ? error : error.at(fmt::format("frame {}", number));
    }
  }
  for (const std::optional<std::string>& warning : {lost_alpha, lost_entry, lost_twin, merges.warning()}) {
    if (warning) warnings.warn(*warning);
  }
  return frames;
}

bool can_remap_in_bands(const ImageLayout& layout, const TargetPalette& target) {
  const bool opaque_truecolor = layout.kind == PixelKind::rgb || layout.kind == PixelKind::grey;
  return opaque_truecolor && target.palette().bits == 8 && target.rules().dither != Dither::floyd &&
         target.remapper(false).lost_entries().empty();
}

std::string TwinEntries::warning() const {
  return fmt::format(
      "its entries {} and {} are both {} and become one, so they can no longer be cycled or swapped apart; "
      "to keep "
      "them, start from its own palette with `scanloom palette --base`",
      first, second, color_text(color));
}

std::optional<TwinEntries> twin_entries(const Image& image) {
  if (!image.indexed()) return std::nullopt;
  const std::bitset<256> used = indices_in_use(image);
  std::map<uint32_t, int> first_of_color;
  for (int index = 0; index < image.palette().size(); ++index) {
    const Rgba color = image.palette().colors[index];
    if (!used[index] || color.a == 0) continue;
    const auto [first, is_new] = first_of_color.try_emplace(color.packed(), index);
    if (!is_new) return TwinEntries{first->second, index, color};
  }
  return std::nullopt;
}

std::unique_ptr<RowSource> remapped_rows(RowSource& source, const TargetPalette& target) {
  const Remapper& remapper = target.remapper(false);
  return rows_from({source.layout().size, PixelKind::indexed, 8, remapper.palette()},
                   [&](int band) { return remapper.remap_band(source.read_band(band), band * band_rows); });
}

std::optional<std::string> translucency_warning(const Image& image, std::string_view become) {
  const std::optional<Point> pixel =
      first_pixel_where(image, [](Rgba color) { return is_translucent(color); });
  if (!pixel) return std::nullopt;
  return fmt::format("pixel ({},{}) is {}; translucent pixels become {}", pixel->x, pixel->y,
                     color_text(image.color_at(*pixel)), become);
}

std::vector<Frame> index_frames(std::vector<Frame> frames, Workers& workers) {
  if (std::ranges::all_of(frames, [](const Frame& frame) { return frame.image.indexed(); })) return frames;
  const Palette palette = PalettePlan(histogram_of(frames, workers), {}).make(workers);
  Diagnostics promised_by_contract;
  return remap_frames(std::move(frames), {palette, {}}, promised_by_contract, workers);
}

}  // namespace scanloom
