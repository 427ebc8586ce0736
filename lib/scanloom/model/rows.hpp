#pragma once

// Pictures in bands of rows, so that large ones are never held whole and each band is one task.

#include <functional>
#include <memory>

#include "scanloom/base/workers.hpp"
#include "scanloom/model/image.hpp"

namespace scanloom {

/// The height of every band but the last. It never depends on the number of threads, so neither do the bytes.
constexpr int band_rows = 64;

constexpr int band_count(Size picture) {
  return (picture.h + band_rows - 1) / band_rows;
}

constexpr Rect band_area(Size picture, int band) {
  return {0, band * band_rows, picture.w, std::min(band_rows, picture.h - band * band_rows)};
}

/// A picture that is decoded or drawn band by band.
class RowSource {
 public:
  virtual ~RowSource() = default;
  [[nodiscard]] virtual const ImageLayout& layout() const = 0;
  /// Each band is asked for once, from any thread, and roughly in order, as Workers::for_each does it.
  /// A call never waits for a band that nobody has asked for.
  virtual Image read_band(int band) = 0;
};

/// Takes a picture band by band.
class RowSink {
 public:
  virtual ~RowSink() = default;
  /// Each band is given once, from any thread, and roughly in order.
  virtual void write_band(int band, const Image& rows) = 0;
  /// Called once, after the last band.
  virtual void finish() = 0;
};

/// A picture whose bands a function gives, as RowSource::read_band does.
std::unique_ptr<RowSource> rows_from(ImageLayout layout, std::function<Image(int band)> read_band);
/// The bands of a picture in memory.
std::unique_ptr<RowSource> rows_of(std::shared_ptr<const Image> image);
/// The same rows, with errors that name the file. Some come to light only as the bands are decoded.
std::unique_ptr<RowSource> rows_in_file(std::string path, std::shared_ptr<RowSource> rows);
/// Reads every band into one Image.
Image collect_rows(RowSource& source, Workers& workers);
/// Passes every band to `sink`, and finishes it.
void copy_rows(RowSource& source, RowSink& sink, Workers& workers);

/// Draws into `band`, whose bytes are all 0 and whose top-left is at `corner` of the view. Called from any
/// thread.
using BandPainter = std::function<void(Image& band, Point corner)>;

/// What View::draw returns for a view that can draw any band by itself: a picture of `layout`, whose top-left
/// is at `corner` of the view.
std::unique_ptr<RowSource> painted_rows(const ImageLayout& layout, Point corner, BandPainter paint);

}  // namespace scanloom
