#include "scanloom/formats/image/png/png_small.hpp"

#include <algorithm>
#include <cstdlib>
#include <unordered_map>

#include "scanloom/base/limits.hpp"
#include "scanloom/formats/deflate.hpp"
#include "scanloom/formats/image/common/packed_samples.hpp"
#include "scanloom/formats/image/png/png_chunks.hpp"
#include "scanloom/formats/image/png/png_filter.hpp"
#include "scanloom/model/pixels.hpp"
#include "scanloom/model/rgb_kernels.hpp"

namespace scanloom {
namespace {

/// A way to store the rows. With several filters, each row takes the first that leaves the smallest sum.
struct PngRecipe {
  int bits = 8;
  std::vector<PngFilter> filters;
};

int fewest_png_bits(const Image& image) {
  const auto black_or_white = [](uint8_t sample) { return sample == 0 || sample == 255; };
  if (image.kind() == PixelKind::grey && image.depth() == 8 &&
      std::ranges::all_of(image.bytes(), black_or_white))
    return 1;
  int bits = image.indexed() ? 1 : image.depth();
  while (bits < 8 && image.palette().size() > 1 << bits) bits *= 2;
  return bits;
}

std::vector<PngFilter> all_png_filters() {
  return {PngFilter::none, PngFilter::up, PngFilter::sub, PngFilter::average, PngFilter::paeth};
}

/// What common encoders do at their best setting. With zlib, these put a bound on the size.
std::vector<PngRecipe> customary_png_recipes(const Image& image) {
  const int bits = fewest_png_bits(image);
  if (image.indexed()) return {{bits, {PngFilter::none}}};
  std::vector<PngRecipe> recipes{{bits, all_png_filters()}};
  if (bits < 8) recipes.push_back({8, all_png_filters()});
  return recipes;
}

std::vector<PngRecipe> promising_png_recipes(const Image& image) {
  const int bits = fewest_png_bits(image);
  std::vector<PngRecipe> recipes{{bits, {PngFilter::none}}, {bits, all_png_filters()}};
  if (bits < 8) recipes.push_back({8, {PngFilter::none}});
  if (!image.indexed()) {
    for (const PngFilter filter : {PngFilter::sub, PngFilter::up, PngFilter::paeth})
      recipes.push_back({bits, {filter}});
  }
  return recipes;
}

/// The measure that the PNG specification suggests for choosing a row's filter.
uint32_t sum_of_residues(ByteView filtered) {
  uint32_t sum = 0;
  for (const uint8_t residue : filtered) sum += std::abs(static_cast<int8_t>(residue));
  return sum;
}

void append_best_row(const PngRecipe& recipe, ByteView row, ByteView above, size_t step, Bytes& out) {
  out.resize(out.size() + 1 + row.size());
  const std::span filtered = std::span(out).last(row.size());
  PngFilter best = recipe.filters.front();
  uint32_t least = UINT32_MAX;
  for (const PngFilter filter : recipe.filters) {
    filter_row(filter, row, above, step, filtered);
    if (const uint32_t sum = sum_of_residues(filtered); sum < least) {
      least = sum;
      best = filter;
    }
  }
  if (best != recipe.filters.back()) filter_row(best, row, above, step, filtered);
  out[out.size() - row.size() - 1] = static_cast<uint8_t>(best);
}

Bytes filtered_by_recipe(const Image& image, const PngRecipe& recipe) {
  Bytes row(packed_size(static_cast<size_t>(image.width()) * image.layout().channels(), recipe.bits));
  Bytes above(row.size());
  Bytes out;
  out.reserve((row.size() + 1) * image.height());
  for (int y = 0; y < image.height(); ++y) {
    if (recipe.bits < 8) {
      pack_samples(image.row(y), recipe.bits, row);
    } else {
      std::ranges::copy(image.row(y), row.begin());
    }
    append_best_row(recipe, row, above, image.layout().pixel_bytes(), out);
    row.swap(above);
  }
  return out;
}

/// The pixels in a kind that PNG has, with the chunks that lead back to the picture.
struct PngForm {
  const Image* image = nullptr;
  Bytes color_key = {};
  bool truecolor = false;

  [[nodiscard]] Bytes file(int bits, ByteView zlib_stream) const {
    ByteWriter out;
    write_png_start(
        out, {.layout = image->layout(), .bits = bits, .color_key = color_key, .truecolor = truecolor});
    write_png_chunk(out, "IDAT", zlib_stream);
    write_png_chunk(out, "IEND", {});
    return out.finish();
  }
};

/// Nothing when there are too many colours.
std::optional<Image> as_exact_indices(const Image& image) {
  Image indexed({image.size(), PixelKind::indexed});
  std::vector<Rgba>& colors = indexed.palette().colors;
  std::unordered_map<uint32_t, uint8_t> index_of;
  std::vector<Rgba> row(image.width());
  for (int y = 0; y < image.height(); ++y) {
    pixels_to_rgba(image.layout(), image.row(y), row);
    const std::span<uint8_t> out = indexed.row(y);
    for (size_t x = 0; x < row.size(); ++x) {
      if (x > 0 && row[x] == row[x - 1]) {
        out[x] = out[x - 1];
        continue;
      }
      const auto [entry, is_new] = index_of.try_emplace(row[x].packed(), colors.size());
      if (is_new && colors.size() == limits::palette_colors) return std::nullopt;
      if (is_new) colors.push_back(row[x]);
      out[x] = entry->second;
    }
  }
  // Opaque entries go last, where tRNS may leave them out. Neighbours in brightness suit the filters.
  std::ranges::sort(colors, {},
                    [](Rgba c) { return std::tuple(c.a == 255, 2 * c.r + 4 * c.g + c.b, c.packed()); });
  std::array<uint8_t, limits::palette_colors> sorted{};
  for (size_t index = 0; index < colors.size(); ++index)
    sorted.at(index_of[colors[index].packed()]) = static_cast<uint8_t>(index);
  for (uint8_t& index : indexed.bytes()) index = sorted[index];
  return indexed;
}

/// RGBA as RGB, if it is opaque but for one clear colour that no opaque pixel has. `key` receives that.
std::optional<Image> without_alpha_channel(const Image& image, Bytes& key) {
  const std::span pixels(image.rgba_row(0).data(), static_cast<size_t>(image.size().area()));
  const auto clear = std::ranges::find_if(pixels, [](Rgba pixel) { return pixel.a != 255; });
  if (clear != pixels.end()) {
    const auto fits = [c = *clear](Rgba pixel) {
      return pixel.a == 255 ? pixel != c.with_alpha(255) : pixel == c.with_alpha(0);
    };
    if (!std::ranges::all_of(pixels, fits)) return std::nullopt;
    key = {clear->r, clear->g, clear->b};
  }
  Image rgb({image.size(), PixelKind::rgb});
  drop_alpha(pixels, rgb.bytes().data());
  return rgb;
}

/// Nothing unless every pixel is grey.
std::optional<Image> as_grey(const Image& image) {
  const size_t step = image.layout().pixel_bytes();
  Image grey({image.size(), step == 4 ? PixelKind::grey_alpha : PixelKind::grey});
  uint8_t* out = grey.bytes().data();
  for (ByteView rest = image.bytes(); !rest.empty(); rest = rest.subspan(step)) {
    if (rest[0] != rest[1] || rest[0] != rest[2]) return std::nullopt;
    *out++ = rest[0];
    if (step == 4) *out++ = rest[3];
  }
  return grey;
}

struct PngTrial {
  const PngForm* form = nullptr;
  PngRecipe recipe;
  size_t size = 0;
};

/// Judged by a quick compression of each.
PngTrial best_png_trial(const std::vector<PngForm>& forms, Workers& workers) {
  std::vector<PngTrial> trials;
  for (const PngForm& form : forms) {
    for (PngRecipe& recipe : promising_png_recipes(*form.image)) trials.push_back({&form, std::move(recipe)});
  }
  workers.for_each(trials.size(), [&](size_t index) {
    PngTrial& trial = trials[index];
    trial.size =
        trial.form
            ->file(trial.recipe.bits, deflate_bytes(filtered_by_recipe(*trial.form->image, trial.recipe), 5))
            .size();
  });
  return *std::ranges::min_element(trials, {}, &PngTrial::size);
}

/// With `bounded`, the file is never larger than a customary encoder would make it.
Bytes smallest_png_of(const std::vector<PngForm>& forms, bool bounded, Workers& workers) {
  const PngTrial best = best_png_trial(forms, workers);
  const Image& image = *best.form->image;
  // The last level takes three times as long for a hundredth of the size, and zlib wins only on what is tiny
  // or very flat.
  constexpr size_t little = 128 << 10;
  const bool quick = image.bytes().size() <= little;
  Bytes file = best.form->file(best.recipe.bits,
                               deflate_bytes(filtered_by_recipe(image, best.recipe), quick ? 12 : 10));
  if (!bounded && !quick && file.size() > image.bytes().size() / 100) return file;
  for (const PngRecipe& recipe : customary_png_recipes(image)) {
    Bytes other =
        best.form->file(recipe.bits, deflate_with_zlib(filtered_by_recipe(image, recipe), !image.indexed()));
    if (other.size() < file.size()) file = std::move(other);
  }
  return file;
}

}  // namespace

Bytes encode_small_png(const Image& image, bool any_kind, Workers& workers) {
  std::vector<PngForm> forms{{&image}};
  if (!any_kind || image.depth() != 8 || image.layout().channels() < 3)
    return smallest_png_of(forms, !any_kind, workers);
  Bytes key;
  const std::optional<Image> rgb =
      image.kind() == PixelKind::rgba ? without_alpha_channel(image, key) : std::nullopt;
  if (rgb && key.empty()) forms.clear();
  if (rgb) forms.push_back({&*rgb, key});
  const std::optional<Image> grey = as_grey(rgb && key.empty() ? *rgb : image);
  if (grey) forms.push_back({&*grey});
  const std::optional<Image> indexed = as_exact_indices(image);
  if (indexed) forms.push_back({&*indexed, {}, true});
  return smallest_png_of(forms, false, workers);
}

}  // namespace scanloom
