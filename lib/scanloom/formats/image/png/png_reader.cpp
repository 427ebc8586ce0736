#include <algorithm>
#include <array>
#include <atomic>
#include <exception>
#include <mutex>
#include <vector>

#include "scanloom/formats/deflate.hpp"
#include "scanloom/formats/deflate_stream.hpp"
#include "scanloom/formats/image/common/image_checks.hpp"
#include "scanloom/formats/image/common/packed_samples.hpp"
#include "scanloom/formats/image/png/png.hpp"
#include "scanloom/formats/image/png/png_chunks.hpp"
#include "scanloom/formats/image/png/png_filter.hpp"

namespace scanloom {
namespace {

/// A step of a pipeline that can only make its values in order, for threads that ask for them in any order.
/// Whoever needs a value makes the earlier ones that nobody has made yet and parks them, so no thread ever
/// waits for another to ask.
template <typename Value>
class OrderedStage {
 public:
  explicit OrderedStage(size_t count) : values_(count) {}

  /// Calls `make(i)` for each i up to `index` that is still to do. After a failure, every later one fails.
  template <typename Make>
  void advance_to(size_t index, Make&& make) {
    if (index < made_) return;
    const std::lock_guard lock(mutex_);
    try {
      for (; made_ <= index && !failure_; ++made_) values_[made_] = make(made_.load());
    } catch (...) {
      failure_ = std::current_exception();
    }
    if (made_ <= index) std::rethrow_exception(failure_);
  }

  /// Hands over a value that the stage has advanced to.
  Value take(size_t index) { return std::move(values_[index]); }

 private:
  std::mutex mutex_;
  std::vector<Value> values_;
  std::atomic<size_t> made_ = 0;
  std::exception_ptr failure_;
};

/// Rows as the zlib stream holds them, each after its filter's number.
using FilteredRows = std::unique_ptr<uint8_t[]>;

FilteredRows inflate_png_rows(InflateStream& stream, const PngHeader& header, Size size) {
  const size_t count = (header.stored_row_bytes(size.w) + 1) * size.h;
  auto rows = std::make_unique_for_overwrite<uint8_t[]>(count);
  stream.read({rows.get(), count});
  return rows;
}

/// `above` holds the row before the first, and receives the last.
Bytes unfilter_png_rows(const uint8_t* filtered, int count, size_t step, Bytes& above) {
  const size_t length = above.size();
  Bytes rows(length * count);
  unfilter_rows({filtered, (length + 1) * count}, above, step, rows);
  std::ranges::copy(ByteView(rows).last(length), above.begin());
  return rows;
}

Image widen_png_samples(Bytes rows, const PngHeader& header, Size size) {
  if (header.bits >= 8) return {header.layout.resized(size), std::move(rows)};
  Image image(header.layout.resized(size));
  const size_t length = header.stored_row_bytes(size.w);
  for (int y = 0; y < size.h; ++y) unpack_samples({&rows[y * length], length}, header.bits, image.row(y));
  const int scale = image.indexed() ? 1 : 255 / ((1 << header.bits) - 1);
  for (uint8_t& sample : image.bytes()) sample *= scale;
  return image;
}

ImageLayout decoded_png_layout(const PngHeader& header) {
  ImageLayout layout = header.layout;
  if (!header.color_key.empty())
    layout.kind = layout.kind == PixelKind::grey ? PixelKind::grey_alpha : PixelKind::rgba;
  return layout;
}

/// Turns unfiltered rows into the pixels that callers see.
Image png_pixels(Bytes rows, const PngHeader& header, Size size) {
  Image image = widen_png_samples(std::move(rows), header, size);
  const Bytes& key = header.color_key;
  if (key.empty()) return image;
  Image keyed(decoded_png_layout(header).resized(size));
  uint8_t* out = keyed.bytes().data();
  for (ByteView rest = image.bytes(); !rest.empty(); rest = rest.subspan(key.size())) {
    const ByteView pixel = rest.first(key.size());
    out = std::ranges::copy(pixel, out).out;
    out = std::fill_n(out, image.depth() / 8, std::ranges::equal(pixel, key) ? 0 : 255);
  }
  return keyed;
}

/// A pipeline: one thread can inflate a band while others unfilter and use the bands before it.
class PngRows : public RowSource {
 public:
  explicit PngRows(PngContent content)
      : content_(std::move(content)),
        layout_(decoded_png_layout(content_.header)),
        stream_(content_.zlib_stream),
        above_(content_.header.stored_row_bytes(layout_.size.w)),
        inflated_(band_count(layout_.size)),
        unfiltered_(band_count(layout_.size)) {}

  [[nodiscard]] const ImageLayout& layout() const override { return layout_; }

  Image read_band(int band) override {
    inflated_.advance_to(band, [this](size_t next) { return inflate_band(next); });
    unfiltered_.advance_to(band, [this](size_t next) { return unfilter_band(next); });
    Image image = png_pixels(unfiltered_.take(band), content_.header, area_of(band).size());
    check_indices(image, area_of(band).y);
    return image;
  }

 private:
  [[nodiscard]] Rect area_of(size_t band) const { return band_area(layout_.size, static_cast<int>(band)); }

  FilteredRows inflate_band(size_t band) {
    FilteredRows rows = inflate_png_rows(stream_, content_.header, area_of(band).size());
    if (area_of(band).bottom() == layout_.size.h) stream_.finish();
    return rows;
  }

  Bytes unfilter_band(size_t band) {
    return unfilter_png_rows(inflated_.take(band).get(), area_of(band).h,
                             content_.header.layout.pixel_bytes(), above_);
  }

  PngContent content_;
  ImageLayout layout_;
  InflateStream stream_;
  Bytes above_;
  OrderedStage<FilteredRows> inflated_;
  OrderedStage<Bytes> unfiltered_;
};

/// The first pixel of each Adam7 pass, and the steps between its pixels.
constexpr std::array<Rect, 7> adam7_passes{
    {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}}};

void read_adam7_pass(InflateStream& stream, const PngHeader& header, Rect pass, Image& image) {
  const Size size{(image.width() - pass.x + pass.w - 1) / pass.w, 1};
  if (size.w == 0) return;
  const size_t step = image.layout().pixel_bytes();
  Bytes above(header.stored_row_bytes(size.w));
  for (int y = pass.y; y < image.height(); y += pass.h) {
    const FilteredRows filtered = inflate_png_rows(stream, header, size);
    const Image row =
        png_pixels(unfilter_png_rows(filtered.get(), 1, header.layout.pixel_bytes(), above), header, size);
    uint8_t* out = image.row(y).data();
    for (int x = 0; x < size.w; ++x)
      std::copy_n(&row.bytes()[x * step], step, out + (pass.x + x * pass.w) * step);
  }
}

Image read_interlaced_png(const PngContent& content) {
  Image image(decoded_png_layout(content.header));
  InflateStream stream(content.zlib_stream);
  for (const Rect pass : adam7_passes) read_adam7_pass(stream, content.header, pass, image);
  stream.finish();
  check_indices(image);
  return image;
}

}  // namespace

std::unique_ptr<RowSource> open_png(Bytes file, Diagnostics& diagnostics, std::optional<Point>* anchor) {
  PngContent content = read_png_chunks(std::move(file), diagnostics);
  if (anchor != nullptr) *anchor = content.header.anchor;
  const Size size = content.header.layout.size;
  check_promised_size(size, content.header.stored_row_bytes(size.w) * size.h, content.zlib_stream.size(),
                      deflate_best_ratio, limits::rendered_pixels);
  if (content.header.interlaced) return rows_of(std::make_shared<const Image>(read_interlaced_png(content)));
  return std::make_unique<PngRows>(std::move(content));
}

}  // namespace scanloom
