#include "scanloom/ops/map_frames.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "scanloom/model/color_depth.hpp"
#include "scanloom/model/pixels.hpp"
#include "scanloom/ops/shared_palette.hpp"
#include "scanloom/ops/transparent_index.hpp"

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
    replaced[index] = entry(image.palette(), index) != entry(palette, index);
    if (replaced[index] && entry(image.palette(), index) != Rgba{}) return false;
  }
  return std::ranges::none_of(image.bytes(), [&](uint8_t index) { return replaced[index]; });
}

/// The same indices and alphas, with the colours of `palette`.
Image with_own_palette_as(Image image, Palette palette) {
  palette.colors.resize(std::max(palette.size(), std::ranges::max(image.bytes()) + 1));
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

Image map_one_frame(const Image& image, const PaletteMapper& mapper, Workers& workers) {
  if (!already_has_palette(image, mapper.palette())) return mapper.map(image, workers);
  // An SPR needs index 0 for transparency, so those two move and the others stay.
  SlotSet kept;
  for (int index = 1; index < std::min(image.palette().size(), mapper.palette().size()); ++index) {
    kept[index] = image.palette().colors[index].a != 0;
  }
  return mapper.map_indices(image, kept);
}

class MappedRows : public RowSource {
 public:
  MappedRows(RowSource& source, const Palette& palette, const MappingRules& rules)
      : source_(source),
        mapper_(palette, rules, false),
        layout_{source.layout().size, PixelKind::indexed, 8, mapper_.palette()} {}

  [[nodiscard]] const ImageLayout& layout() const override { return layout_; }
  Image read_band(int band) override { return mapper_.map_band(source_.read_band(band), band * band_rows); }

 private:
  RowSource& source_;
  PaletteMapper mapper_;
  ImageLayout layout_;
};

}  // namespace

std::vector<Frame> map_frames(std::vector<Frame> frames, const Palette& palette, const MappingRules& rules,
                              Diagnostics& warnings, Workers& workers) {
  const bool transparency = std::ranges::any_of(frames, has_transparency, &Frame::image);
  std::optional<PaletteMapper> mapper;
  ColorHistogram mapped_colors;
  Diagnostics lost_alpha;
  for (size_t number = 0; number < frames.size(); ++number) {
    Image& image = frames[number].image;
    if (std::optional<Image> kept = with_indices_kept(image, palette, rules.for_spr)) {
      image = std::move(*kept);
      continue;
    }
    if (!mapper) mapper.emplace(palette, rules, transparency);
    if (palette.bits == 6) mapped_colors.add(image);
    if (transparency && mapper->flattens() && lost_alpha.warnings().empty()) {
      warn_of_translucency(image, "transparent under alpha 128 and else opaque", lost_alpha);
    }
    try {
      image = map_one_frame(image, *mapper, workers);
    } catch (const Error& error) {
      throw frames.size() == 1 ? error : error.at(fmt::format("frame {}", number));
    }
  }
  for (const std::string& warning : lost_alpha.warnings()) warnings.warn(warning);
  if (const auto merge = six_bit_merge(mapped_colors)) warnings.warn(*merge);
  return frames;
}

bool can_map_in_bands(const ImageLayout& layout, const Palette& palette, const MappingRules& rules) {
  const bool opaque_truecolor = layout.kind == PixelKind::rgb || layout.kind == PixelKind::grey;
  return opaque_truecolor && palette.bits == 8 && rules.dither != Dither::floyd;
}

std::unique_ptr<RowSource> mapped_rows(RowSource& source, const Palette& palette, const MappingRules& rules) {
  return std::make_unique<MappedRows>(source, palette, rules);
}

void warn_of_translucency(const Image& image, std::string_view become, Diagnostics& warnings) {
  if (image.indexed() && std::ranges::none_of(image.palette().colors, is_translucent)) return;
  std::vector<Rgba> row(image.width());
  for (int y = 0; y < image.height(); ++y) {
    pixels_to_rgba(image.layout(), image.row(y), row);
    const auto found = std::ranges::find_if(row, is_translucent);
    if (found == row.end()) continue;
    warnings.warn(fmt::format("pixel {},{} is {}; translucent pixels become {}", found - row.begin(), y,
                              color_text(*found), become));
    return;
  }
}

}  // namespace scanloom
