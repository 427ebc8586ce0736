#include "scanloom/ops/heightmap/scan.hpp"

#include <zlib.h>

#include <mutex>
#include <span>
#include <vector>

#include "scanloom/base/byte_io.hpp"
#include "scanloom/base/hash.hpp"
#include "scanloom/model/heightmap/heightmap.hpp"
#include "scanloom/model/pixels.hpp"
#include "scanloom/ops/heightmap/block_rows.hpp"
#include "scanloom/ops/heightmap/thumbnail.hpp"

namespace scanloom {
namespace {

// A heightmap's identity, from its RGBA8 rows with every fully transparent pixel 0,0,0,0. SIZE is the width,
// then the height, as little-endian 32-bit numbers.
//   crc   zlib's CRC-32 of SIZE, then the rows from the top
//   hash  XXH3-128 of SIZE, then of each row's own XXH3-128 as its high, then its low little-endian half

/// Takes a heightmap's bands in any order, from any thread, and the rows of each from the top.
class HeightmapDigest {
 public:
  explicit HeightmapDigest(Size size) : size_(size), rows_(size.h) {}

  void add_row(int y, std::span<const Rgba> colors);
  /// Once every row has been added.
  [[nodiscard]] HeightmapIdentity identity() const;

 private:
  struct Row {
    /// Of its band, down to this row.
    uint32_t crc = 0;
    Hash hash;
  };

  Size size_;
  std::vector<Row> rows_;
};

void HeightmapDigest::add_row(int y, std::span<const Rgba> colors) {
  const ByteView bytes(reinterpret_cast<const uint8_t*>(colors.data()), colors.size_bytes());
  rows_[y] = {crc32_of(bytes, y % band_rows == 0 ? 0 : rows_[y - 1].crc), hash_of(bytes)};
}

HeightmapIdentity HeightmapDigest::identity() const {
  ByteWriter hashed;
  hashed.u32(size_.w);
  hashed.u32(size_.h);
  uint32_t crc = crc32_of(hashed.view());
  for (int band = 0; band < band_count(size_); ++band) {
    const Rect area = band_area(size_, band);
    crc = crc32_combine(crc, rows_[area.bottom() - 1].crc,
                        static_cast<z_off_t>(sizeof(Rgba)) * area.w * area.h);
  }
  for (const Row& row : rows_) {
    hashed.u64(row.hash.high);
    hashed.u64(row.hash.low);
  }
  return {size_, crc, hash_of(hashed.view()).hex()};
}

class HeightmapScanner {
 public:
  HeightmapScanner(Size size, const ScanRequest& request)
      : request_(request), digest_(size), thumbnail_(size, preview_side) {
    scan_.peaks = {Bytes(size.h), Bytes(size.w)};
    if (request.colors) scan_.colors = Grid<Rgba>(size);
    if (request.fine_heights) scan_.fine_heights = Grid<uint16_t>(size);
  }

  void add_band(int band, const Image& rows) {
    const Image heights = add_blocks(band * band_rows, rows);
    add_extremes(band * band_rows, heights, rows.depth() == 16 ? samples_in_use(rows) : SampleSet());
    if (request_.fine_heights) add_fine_heights(band * band_rows, rows);
    if (request_.heights != nullptr) request_.heights->write_band(band, heights);
    if (request_.picture != nullptr) request_.picture->write_band(band, rows);
  }

  HeightmapScan finish() {
    if (request_.heights != nullptr) request_.heights->finish();
    if (request_.picture != nullptr) request_.picture->finish();
    scan_.identity = digest_.identity();
    scan_.preview = thumbnail_.image();
    return std::move(scan_);
  }

 private:
  /// Each row goes through every stage while it is still in the processor's cache.
  Image add_blocks(int top, const Image& rows) {
    Image heights({rows.size(), PixelKind::grey});
    Thumbnail::Band thumbnail(thumbnail_);
    std::vector<Rgba> scratch(rows.width());
    for (int y = 0; y < rows.height(); ++y) {
      const std::span<Rgba> colors = request_.colors ? scan_.colors.row(top + y) : std::span(scratch);
      pixels_to_rgba(rows.layout(), rows.row(y), colors);
      colors_to_blocks(colors, heights.row(y));
      digest_.add_row(top + y, colors);
      thumbnail.add_row(top + y, colors);
    }
    thumbnail.flush();
    return heights;
  }

  void add_extremes(int top, const Image& heights, const SampleSet& samples) {
    const std::lock_guard lock(peaks_mutex_);
    scan_.samples |= samples;
    for (int y = 0; y < heights.height(); ++y) {
      scan_.peaks.rows[top + y] = raise_peaks(heights.row(y), scan_.peaks.columns);
    }
  }

  void add_fine_heights(int top, const Image& rows) {
    std::vector<WideColor> colors(rows.width());
    for (int y = 0; y < rows.height(); ++y) {
      pixels_to_wide(rows.layout(), rows.row(y), colors);
      colors_to_fine_heights(colors, scan_.fine_heights.row(top + y));
    }
  }

  ScanRequest request_;
  HeightmapDigest digest_;
  Thumbnail thumbnail_;
  std::mutex peaks_mutex_;
  HeightmapScan scan_;
};

}  // namespace

HeightmapScan scan_heightmap(RowSource& picture, const ScanRequest& request, Workers& workers) {
  HeightmapScanner scanner(picture.layout().size, request);
  workers.for_each(band_count(picture.layout().size), [&](size_t index) {
    const int band = static_cast<int>(index);
    scanner.add_band(band, picture.read_band(band));
  });
  return scanner.finish();
}

}  // namespace scanloom
