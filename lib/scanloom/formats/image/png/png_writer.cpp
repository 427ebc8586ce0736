#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <mutex>

#include "scanloom/base/workers.hpp"
#include "scanloom/formats/deflate.hpp"
#include "scanloom/formats/deflate_stream.hpp"
#include "scanloom/formats/image/common/packed_samples.hpp"
#include "scanloom/formats/image/png/png.hpp"
#include "scanloom/formats/image/png/png_chunks.hpp"
#include "scanloom/formats/image/png/png_filter.hpp"
#include "scanloom/model/image.hpp"
#include "scanloom/model/pixels.hpp"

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

/// The PNG of Compression::small: the fewest bits a sample, and the best of several ways to filter the rows.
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

/// Up to this size a picture is deflated in one piece, because each piece pays for a Huffman table.
constexpr size_t png_one_piece_bytes = 256 << 10;

bool is_one_png_piece(const ImageLayout& layout) {
  return layout.row_bytes() * layout.size.h <= png_one_piece_bytes;
}

/// The deflated size of a few short strips from across `area`.
size_t png_trial_size(const Image& image, Rect area, PngFilter filter) {
  constexpr int strips = 4;
  const size_t step = image.layout().pixel_bytes();
  const int width = std::min(area.w, 512);
  const size_t length = width * step;
  Bytes sample(strips * length);
  for (int i = 0; i < strips; ++i) {
    const int y = area.y + 1 + (area.h - 1) * (2 * i + 1) / (2 * strips);
    const size_t start = (area.w - width) * i / (strips - 1) * step;
    filter_row(filter, image.row(y).subspan(start, length), image.row(y - 1).subspan(start, length), step,
               {&sample[i * length], length});
  }
  return deflate_piece(sample, true).packed.size();
}

/// Art that repeats itself deflates best as it is; photos and smooth slopes need a filter.
PngFilter choose_png_filter(const Image& image, Rect area) {
  if (image.indexed() || area.h < 2) return PngFilter::none;
  // A sample cannot show repeats from row to row, so the filter has to win clearly.
  const bool helps =
      png_trial_size(image, area, PngFilter::paeth) * 8 < png_trial_size(image, area, PngFilter::none) * 7;
  return helps ? PngFilter::paeth : PngFilter::none;
}

/// Deflates the rows of `area` without looking at any others.
DeflatedPiece deflate_png_rows(const Image& image, Rect area, bool last) {
  const PngFilter chosen = choose_png_filter(image, area);
  const size_t length = image.layout().row_bytes();
  const size_t size = (length + 1) * area.h;
  const auto filtered = std::make_unique_for_overwrite<uint8_t[]>(size);
  uint8_t* out = filtered.get();
  for (int y = area.y; y < area.bottom(); ++y, out += length + 1) {
    const PngFilter filter = y == area.y ? std::min(chosen, PngFilter::sub) : chosen;
    *out = static_cast<uint8_t>(filter);
    filter_row(filter, image.row(y), image.row(std::max(y - 1, 0)), image.layout().pixel_bytes(),
               {out + 1, length});
  }
  return deflate_piece({filtered.get(), size}, last);
}

Bytes png_of_pieces(const ImageLayout& layout, std::vector<DeflatedPiece> pieces) {
  ByteWriter out;
  write_png_start(out, layout, layout.depth);
  PieceJoiner joiner;
  for (size_t index = 0; index < pieces.size(); ++index)
    write_png_chunk(out, "IDAT", joiner.join(std::move(pieces[index]), index + 1 == pieces.size()));
  write_png_chunk(out, "IEND", {});
  return out.finish();
}

/// Deflates each band on the thread that brings it, and writes them in order.
class StreamingPngWriter : public RowSink {
 public:
  StreamingPngWriter(const ImageLayout& layout, ByteSink out)
      : out_(std::move(out)), last_band_(band_count(layout.size) - 1) {
    ByteWriter start;
    write_png_start(start, layout, layout.depth);
    out_(start.view());
  }

  void write_band(int band, const Image& rows) override {
    DeflatedPiece piece = deflate_png_rows(rows, Rect::of(rows.size()), band == last_band_);
    const std::lock_guard lock(mutex_);
    waiting_[band] = std::move(piece);
    while (auto next = waiting_.extract(written_)) {
      write_chunk("IDAT", joiner_.join(std::move(next.mapped()), written_ == last_band_));
      ++written_;
    }
  }

  void finish() override { write_chunk("IEND", {}); }

 private:
  void write_chunk(std::string_view type, ByteView data) {
    ByteWriter chunk;
    write_png_chunk(chunk, type, data);
    out_(chunk.view());
  }

  ByteSink out_;
  int last_band_;
  std::mutex mutex_;
  std::map<int, DeflatedPiece> waiting_;
  int written_ = 0;
  PieceJoiner joiner_;
};

/// Gathers the bands of a picture that is compressed whole.
class WholePngWriter : public RowSink {
 public:
  WholePngWriter(ImageLayout layout, Compression compression, ByteSink out)
      : image_(std::move(layout)), compression_(compression), out_(std::move(out)) {}

  void write_band(int band, const Image& rows) override {
    paste(rows, image_, band_area(image_.size(), band).corner());
  }
  void finish() override { out_(encode_png(image_, compression_)); }

 private:
  Image image_;
  Compression compression_;
  ByteSink out_;
};

}  // namespace

std::unique_ptr<RowSink> png_writer(ImageLayout layout, Compression compression, ByteSink out) {
  if (compression == Compression::small || is_one_png_piece(layout)) {
    return std::make_unique<WholePngWriter>(std::move(layout), compression, std::move(out));
  }
  return std::make_unique<StreamingPngWriter>(layout, std::move(out));
}

Bytes encode_png(const Image& image, Compression compression, Workers& workers) {
  if (compression == Compression::small) return encode_small_png(image, workers);
  if (is_one_png_piece(image.layout())) {
    return png_of_pieces(image.layout(), {deflate_png_rows(image, Rect::of(image.size()), true)});
  }
  std::vector<DeflatedPiece> pieces(band_count(image.size()));
  workers.for_each(pieces.size(), [&](size_t band) {
    pieces[band] =
        deflate_png_rows(image, band_area(image.size(), static_cast<int>(band)), band + 1 == pieces.size());
  });
  return png_of_pieces(image.layout(), std::move(pieces));
}

Bytes encode_png(const Image& image, Compression compression) {
  Workers alone;
  return encode_png(image, compression, alone);
}

}  // namespace scanloom
