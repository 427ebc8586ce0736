#include "scanloom/formats/image/png/png_small.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "scanloom/formats/deflate.hpp"
#include "scanloom/formats/image/common/packed_samples.hpp"
#include "scanloom/formats/image/png/png_chunks.hpp"
#include "scanloom/formats/image/png/png_filter.hpp"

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

/// Judged by a quick compression of each.
PngRecipe best_png_recipe(const Image& image, Workers& workers) {
  const std::vector<PngRecipe> recipes = promising_png_recipes(image);
  std::vector<size_t> sizes(recipes.size());
  workers.for_each(recipes.size(), [&](size_t i) {
    sizes[i] = deflate_bytes(filtered_by_recipe(image, recipes[i]), 6).size();
  });
  return recipes[std::ranges::min_element(sizes) - sizes.begin()];
}

}  // namespace

Bytes encode_small_png(const Image& image, Workers& workers) {
  std::vector<PngRecipe> recipes = customary_png_recipes(image);
  recipes.insert(recipes.begin(), best_png_recipe(image, workers));
  std::vector<Bytes> streams(recipes.size());
  workers.for_each(recipes.size(), [&](size_t i) {
    const Bytes rows = filtered_by_recipe(image, recipes[i]);
    streams[i] = i == 0 ? deflate_bytes(rows, 12) : deflate_with_zlib(rows, !image.indexed());
  });
  const size_t best = std::ranges::min_element(streams, {}, &Bytes::size) - streams.begin();

  ByteWriter out;
  write_png_start(out, image.layout(), recipes[best].bits);
  write_png_chunk(out, "IDAT", streams[best]);
  write_png_chunk(out, "IEND", {});
  return out.finish();
}

}  // namespace scanloom
