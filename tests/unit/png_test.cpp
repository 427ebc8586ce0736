#include "scanloom/formats/image/png/png.hpp"

#include <algorithm>
#include <cstdlib>
#include <latch>
#include <thread>

#include "scanloom/formats/image/png/png_filter.hpp"
#include "scanloom/model/pixels.hpp"
#include "unit/support.hpp"

namespace scanloom {
namespace {

/// As the PNG specification words it.
int plain_png_guess(PngFilter filter, int left, int up, int corner) {
  if (filter == PngFilter::none) return 0;
  if (filter == PngFilter::sub) return left;
  if (filter == PngFilter::up) return up;
  if (filter == PngFilter::average) return (left + up) / 2;
  const int estimate = left + up - corner;
  return std::min({left, up, corner},
                  [&](int a, int b) { return std::abs(estimate - a) < std::abs(estimate - b); });
}

Bytes plainly_filtered(PngFilter filter, ByteView row, ByteView above, size_t step) {
  Bytes filtered(row.size());
  for (size_t i = 0; i < row.size(); ++i) {
    filtered[i] = row[i] - plain_png_guess(filter, i < step ? 0 : row[i - step], above[i],
                                           i < step ? 0 : above[i - step]);
  }
  return filtered;
}

/// The first row of `rows` is only the one above.
void expect_plain_filtering(const Image& rows, size_t step) {
  for (const PngFilter filter :
       {PngFilter::none, PngFilter::sub, PngFilter::up, PngFilter::average, PngFilter::paeth}) {
    SCOPED_TRACE(testing::Message() << "filter " << static_cast<int>(filter) << ", step " << step);
    ByteWriter stored;
    for (int y = 1; y < rows.height(); ++y) {
      Bytes filtered(rows.width());
      filter_row(filter, rows.row(y), rows.row(y - 1), step, filtered);
      EXPECT_EQ(filtered, plainly_filtered(filter, rows.row(y), rows.row(y - 1), step));
      stored.u8(static_cast<uint8_t>(filter));
      stored.append(filtered);
    }
    const ByteView expected = rows.bytes().subspan(rows.width());
    Bytes restored(expected.size());
    unfilter_rows(stored.view(), rows.row(0), step, restored);
    EXPECT_TRUE(std::ranges::equal(restored, expected));
  }
}

}  // namespace

TEST(Png, FilterKernelsMatchThePlainVersion) {
  for (const int step : {1, 2, 3, 4, 6, 8}) {
    for (const int width : {1, 2, 3, 31, 33, 700}) {
      Image rows = noise_image({width * step, 4}, PixelKind::grey, width);
      expect_plain_filtering(rows, step);
      // Few levels bring out Paeth's ties.
      for (uint8_t& sample : rows.bytes()) sample %= 5;
      expect_plain_filtering(rows, step);
    }
  }
}

TEST(Png, EveryLayoutReadsBack) {
  Workers workers(3);
  Diagnostics warnings;
  for (const PixelKind kind :
       {PixelKind::indexed, PixelKind::grey, PixelKind::grey_alpha, PixelKind::rgb, PixelKind::rgba}) {
    for (const int depth : {8, kind == PixelKind::indexed ? 8 : 16}) {
      const Image image = noise_image({7, 130}, kind, 1, depth);
      for (const Compression compression : {Compression::fast, Compression::small}) {
        EXPECT_TRUE(collect_rows(*open_png(encode_png(image, compression), warnings), workers) == image);
      }
    }
  }
}

TEST(Png, BandsMayComeAndGoInAnyOrder) {
  const Image image = noise_image({600, 200}, PixelKind::rgb, 2);
  const auto band_of = [&](int band) { return crop(image, band_area(image.size(), band)); };
  ByteWriter file;
  const auto sink =
      png_writer(image.layout(), Compression::fast, [&](ByteView bytes) { file.append(bytes); });
  for (const int band : {2, 0, 3, 1}) sink->write_band(band, band_of(band));
  sink->finish();
  EXPECT_TRUE(std::ranges::equal(file.view(), encode_png(image)));
  Diagnostics warnings;
  const auto rows = open_png(file.finish(), warnings);
  for (const int band : {1, 3, 0, 2}) EXPECT_TRUE(rows->read_band(band) == band_of(band));
}

TEST(Png, EveryThreadWritesTheSameBytes) {
  const auto encode_all = [] {
    std::vector<Bytes> files;
    for (int seed = 0; seed < 100; ++seed) {
      Image image = noise_image({5, 5}, PixelKind::grey, seed);
      for (uint8_t& sample : image.bytes()) sample = sample % 3 * 90;
      files.push_back(encode_png(image, Compression::fast));
    }
    return files;
  };
  const std::vector<Bytes> expected = encode_all();
  // Compressors that run at one time have addresses of their own.
  std::latch finished(48);
  std::vector<std::thread> threads(48);
  for (std::thread& thread : threads) {
    thread = std::thread([&] {
      EXPECT_TRUE(encode_all() == expected);
      finished.arrive_and_wait();
    });
  }
  for (std::thread& thread : threads) thread.join();
}

TEST(Png, NoiseOfAnySizeSurvives) {
  for (const int side : {1, 2, 3, 17, 255, 256, 700}) {
    const Image image = noise_image({side, side}, PixelKind::rgba, side);
    Diagnostics diagnostics;
    const std::unique_ptr<RowSource> rows = open_png(encode_png(image, Compression::fast), diagnostics);
    for (int band = 0; band < band_count(image.size()); ++band)
      ASSERT_TRUE(rows->read_band(band) == crop(image, band_area(image.size(), band))) << side;
  }
}

}  // namespace scanloom
