#include <algorithm>
#include <map>
#include <mutex>

#include "scanloom/base/workers.hpp"
#include "scanloom/formats/deflate_stream.hpp"
#include "scanloom/formats/image/png/png.hpp"
#include "scanloom/formats/image/png/png_chunks.hpp"
#include "scanloom/formats/image/png/png_filter.hpp"
#include "scanloom/formats/image/png/png_repeats.hpp"
#include "scanloom/formats/image/png/png_small.hpp"
#include "scanloom/model/image.hpp"
#include "scanloom/model/pixels.hpp"

namespace scanloom {
namespace {

/// Up to this size a picture is deflated in one piece, because each piece pays for a Huffman table.
constexpr size_t png_one_piece_bytes = 256 << 10;

/// As much of a piece as stays in the cache.
constexpr size_t png_part_bytes = 256 << 10;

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
  if (chosen == PngFilter::none && suits_png_repeats(image.layout()))
    return deflate_png_repeats(image, area, last);
  const size_t length = image.layout().row_bytes();
  const int rows_a_part = static_cast<int>(std::clamp<size_t>(png_part_bytes / length, 1, area.h));
  const auto filtered = std::make_unique_for_overwrite<uint8_t[]>((length + 1) * rows_a_part);
  int y = area.y;
  return deflate_piece((length + 1) * area.h, last, [&] {
    uint8_t* out = filtered.get();
    for (const int end = std::min(y + rows_a_part, area.bottom()); y < end; ++y, out += length + 1) {
      const PngFilter filter = y == area.y ? std::min(chosen, PngFilter::sub) : chosen;
      *out = static_cast<uint8_t>(filter);
      filter_row(filter, image.row(y), image.row(std::max(y - 1, 0)), image.layout().pixel_bytes(),
                 {out + 1, length});
    }
    return ByteView(filtered.get(), out);
  });
}

Bytes png_of_pieces(const ImageLayout& layout, std::vector<DeflatedPiece> pieces) {
  ByteWriter out;
  write_png_start(out, {layout, layout.depth});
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
    write_png_start(start, {layout, layout.depth});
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
  if (compression != Compression::fast || is_one_png_piece(layout)) {
    return std::make_unique<WholePngWriter>(std::move(layout), compression, std::move(out));
  }
  return std::make_unique<StreamingPngWriter>(layout, std::move(out));
}

Bytes encode_png(const Image& image, Compression compression, Workers& workers) {
  if (compression != Compression::fast)
    return encode_small_png(image, compression == Compression::smallest, workers);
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
