#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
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
#include "scanloom/model/rgb_kernels.hpp"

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
  Value& peek(size_t index) { return values_[index]; }
  [[nodiscard]] const Value& peek(size_t index) const { return values_[index]; }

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
  if (header.truecolor) {
    const bool opaque = std::ranges::all_of(layout.palette.colors, [](Rgba color) { return color.a == 255; });
    return {layout.size, opaque ? PixelKind::rgb : PixelKind::rgba};
  }
  return layout;
}

Image without_indices(const Image& indexed, const ImageLayout& layout) {
  Image colors = to_rgba(indexed);
  if (layout.kind == PixelKind::rgba) return colors;
  Image rgb(layout.resized(indexed.size()));
  for (int y = 0; y < rgb.height(); ++y) drop_alpha(colors.rgba_row(y), rgb.row(y).data());
  return rgb;
}

/// Turns unfiltered rows into the pixels that callers see. `top` is the first one's place in the picture.
Image png_pixels(Bytes rows, const PngHeader& header, Size size, int top) {
  Image image = widen_png_samples(std::move(rows), header, size);
  if (header.truecolor) {
    check_indices(image, top);
    return without_indices(image, decoded_png_layout(header));
  }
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

/// The steps that make a band of a PNG that is not interlaced. Each is for the bands in order, but for the
/// last.
class PngBands {
 public:
  explicit PngBands(PngContent content)
      : content_(std::move(content)),
        layout_(decoded_png_layout(content_.header)),
        stream_(content_.zlib_stream),
        above_(content_.header.stored_row_bytes(layout_.size.w)),
        inflated_(band_count(layout_.size)) {}

  [[nodiscard]] const ImageLayout& layout() const { return layout_; }

  void inflate_to(size_t band) {
    inflated_.advance_to(band, [this](size_t next) {
      FilteredRows rows = inflate_png_rows(stream_, content_.header, area_of(next).size());
      if (area_of(next).bottom() == layout_.size.h) stream_.finish();
      return rows;
    });
  }

  Bytes unfilter(size_t band) {
    return unfilter_png_rows(inflated_.take(band).get(), area_of(band).h,
                             content_.header.layout.pixel_bytes(), above_);
  }

  /// Whether unfiltering would give the rows that it gives `other`, which is stored alike.
  [[nodiscard]] bool will_match(const PngBands& other, size_t band) const {
    const size_t size = (above_.size() + 1) * area_of(band).h;
    return above_ == other.above_ &&
           std::memcmp(inflated_.peek(band).get(), other.inflated_.peek(band).get(), size) == 0;
  }

  /// In place of unfilter(), once `other` has unfiltered a band that matches.
  void follow(const PngBands& other, size_t band) {
    inflated_.take(band);
    above_ = other.above_;
  }

  [[nodiscard]] Image pixels(Bytes rows, size_t band) const {
    Image image = png_pixels(std::move(rows), content_.header, area_of(band).size(), area_of(band).y);
    check_indices(image, area_of(band).y);
    return image;
  }

 private:
  [[nodiscard]] Rect area_of(size_t band) const { return band_area(layout_.size, static_cast<int>(band)); }

  PngContent content_;
  ImageLayout layout_;
  InflateStream stream_;
  Bytes above_;
  OrderedStage<FilteredRows> inflated_;
};

/// A pipeline: one thread can inflate a band while others unfilter and use the bands before it.
class PngRows : public RowSource {
 public:
  explicit PngRows(PngContent content) : bands_(std::move(content)), unfiltered_(band_count(layout().size)) {}

  [[nodiscard]] const ImageLayout& layout() const final { return bands_.layout(); }

  Image read_band(int band) override {
    bands_.inflate_to(band);
    unfiltered_.advance_to(band, [this](size_t next) { return bands_.unfilter(next); });
    return bands_.pixels(unfiltered_.take(band), band);
  }

 private:
  PngBands bands_;
  OrderedStage<Bytes> unfiltered_;
};

/// The same pipeline for two PNGs that are stored alike.
class PngPair {
 public:
  PngPair(std::array<PngContent, 2> contents, std::array<std::string, 2> names)
      : sides_{PngBands(std::move(contents[0])), PngBands(std::move(contents[1]))},
        names_(std::move(names)),
        unfiltered_(band_count(layout().size)) {}

  [[nodiscard]] const ImageLayout& layout() const { return sides_[0].layout(); }

  Image read_band(size_t side, int band) {
    for (const size_t each : {0, 1}) in_file(names_.at(each), [&] { sides_.at(each).inflate_to(band); });
    unfiltered_.advance_to(band, [this](size_t next) { return unfilter(next); });
    Unfiltered& both = unfiltered_.peek(band);
    if (both.same && side == 1) return {};
    // Even rows that match are made pixels once, since that checks their indices.
    Image image =
        in_file(names_.at(side), [&] { return sides_.at(side).pixels(std::move(both.rows.at(side)), band); });
    return both.same ? Image() : std::move(image);
  }

 private:
  struct Unfiltered {
    bool same = false;
    std::array<Bytes, 2> rows = {};
  };

  Unfiltered unfilter(size_t band) {
    Unfiltered both{sides_[1].will_match(sides_[0], band)};
    for (size_t side = 0; side < (both.same ? 1 : 2); ++side)
      both.rows.at(side) = in_file(names_.at(side), [&] { return sides_.at(side).unfilter(band); });
    if (both.same) sides_[1].follow(sides_[0], band);
    return both;
  }

  std::array<PngBands, 2> sides_;
  std::array<std::string, 2> names_;
  OrderedStage<Unfiltered> unfiltered_;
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
        png_pixels(unfilter_png_rows(filtered.get(), 1, header.layout.pixel_bytes(), above), header, size, y);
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

PngContent checked_png_content(Bytes file, Diagnostics& diagnostics) {
  PngContent content = read_png_chunks(std::move(file), diagnostics);
  const Size size = content.header.layout.size;
  check_promised_size(size, content.header.stored_row_bytes(size.w) * size.h, content.zlib_stream.size(),
                      deflate_best_ratio, limits::rendered_pixels);
  return content;
}

std::unique_ptr<RowSource> png_rows(PngContent content) {
  if (content.header.interlaced) return rows_of(std::make_shared<const Image>(read_interlaced_png(content)));
  return std::make_unique<PngRows>(std::move(content));
}

bool are_stored_alike(const PngHeader& a, const PngHeader& b) {
  return a.layout == b.layout && a.bits == b.bits && a.color_key == b.color_key &&
         a.truecolor == b.truecolor && !a.interlaced && !b.interlaced;
}

}  // namespace

std::unique_ptr<RowSource> open_png(Bytes file, Diagnostics& diagnostics, std::optional<Point>* anchor) {
  PngContent content = checked_png_content(std::move(file), diagnostics);
  if (anchor != nullptr) *anchor = content.header.anchor;
  return png_rows(std::move(content));
}

std::array<std::unique_ptr<RowSource>, 2> open_png_pair(std::array<Bytes, 2> files,
                                                        const std::array<std::string, 2>& names,
                                                        Diagnostics& diagnostics, Workers& workers) {
  std::array<PngContent, 2> contents;
  std::array<Diagnostics, 2> warnings;
  workers.for_each(2, [&](size_t side) {
    contents.at(side) = in_file(
        names.at(side), [&] { return checked_png_content(std::move(files.at(side)), warnings.at(side)); });
  });
  for (const size_t side : {0, 1}) diagnostics.add_for_file(names.at(side), warnings.at(side));
  std::array<std::unique_ptr<RowSource>, 2> rows;
  if (are_stored_alike(contents[0].header, contents[1].header)) {
    const auto pair = std::make_shared<PngPair>(std::move(contents), names);
    for (const size_t side : {0, 1})
      rows.at(side) =
          rows_from(pair->layout(), [pair, side](int band) { return pair->read_band(side, band); });
  } else {
    workers.for_each(2, [&](size_t side) {
      rows.at(side) = rows_in_file(
          names.at(side), in_file(names.at(side), [&] { return png_rows(std::move(contents.at(side))); }));
    });
  }
  return rows;
}

}  // namespace scanloom
