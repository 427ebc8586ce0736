#include <map>

#include "scanloom/base/byte_io.hpp"
#include "scanloom/base/hash.hpp"
#include "scanloom/formats/heightmap/heightmap_json.hpp"
#include "scanloom/model/pixels.hpp"
#include "scanloom/ops/heightmap/block_mesh.hpp"
#include "scanloom/ops/heightmap/block_rows.hpp"
#include "scanloom/ops/heightmap/height_export.hpp"
#include "scanloom/ops/heightmap/paint.hpp"
#include "scanloom/ops/heightmap/scan.hpp"
#include "scanloom/render/blocks/block_field.hpp"
#include "support.hpp"

namespace scanloom {
namespace {

HeightmapScan survey_test_image(const Image& image, int threads = 1) {
  Workers workers(threads);
  return scan_heightmap(*rows_of(std::make_shared<Image>(image)), {.colors = true}, workers);
}

Image painted_test_image(const Image& image, const std::vector<Paint>& paints) {
  Workers workers;
  return collect_rows(*with_paints(rows_of(std::make_shared<Image>(image)), paints), workers);
}

std::vector<int> exported_test_heights(Size size, const std::vector<uint16_t>& values, Size exported,
                                       bool flip) {
  Grid<uint16_t> heights(size);
  std::ranges::copy(values, heights.cells().begin());
  const Image image = exported_heights(heights, exported, flip)->read_band(0);
  std::vector<int> result;
  for (ByteReader reader(image.bytes()); reader.remaining() > 0;) result.push_back(reader.u16_big());
  return result;
}

/// Few greys, so that many neighbours are equal.
Grid<Rgba> random_test_blocks(Random& random) {
  Grid<Rgba> colors({random.between(1, 19), random.between(1, 19)});
  for (Rgba& color : colors.cells()) {
    const auto grey = static_cast<uint8_t>(random.between(0, 2) * random.between(0, 2));
    color = {grey, grey, grey};
  }
  return colors;
}

std::vector<Quad> test_mesh_quads(const QuadSource& mesh) {
  std::vector<Quad> quads;
  mesh([&](const Quad& quad) { quads.push_back(quad); });
  return quads;
}

TEST(HeightmapIdentity, MatchesThePublishedVector) {
  Image image({{4, 3}, PixelKind::rgba});
  for (size_t i = 0; i < image.bytes().size(); ++i) image.bytes()[i] = static_cast<uint8_t>(i);
  const HeightmapIdentity identity = survey_test_image(image).identity;
  EXPECT_EQ(crc_text(identity.crc), "e8617ce6");
  EXPECT_EQ(identity.hash, "3074d8bb961d0caf4a5c56de5dfd927a");
}

TEST(HeightmapIdentity, JoinsBandsIntoThePlainCrcOnAnyThreads) {
  const Image image = noise_image({37, 200}, PixelKind::rgb, 1);
  const HeightmapScan scan = survey_test_image(image, 3);
  EXPECT_EQ(scan.identity.crc, crc32_of(to_rgba(image).bytes(), crc32_of(Bytes{37, 0, 0, 0, 200, 0, 0, 0})));
  EXPECT_EQ(scan.identity, survey_test_image(image).identity);
  EXPECT_EQ(scan.preview, survey_test_image(image).preview);
}

TEST(Cubes, MatchThePublishedVectors) {
  EXPECT_EQ(place_cubes({64, 48}, 0, 4), (std::vector<Point>{{47, 38}, {52, 23}, {15, 37}, {44, 23}}));
  EXPECT_EQ(place_cubes({4, 3}, 0xe8617ce6, 11),
            (std::vector<Point>{
                {1, 0}, {3, 1}, {2, 2}, {0, 1}, {1, 1}, {2, 1}, {3, 2}, {3, 0}, {0, 2}, {2, 0}, {0, 0}}));
  EXPECT_TRUE(fails_with("11 cells besides the start", [] { place_cubes({4, 3}, 0, 12); }));
}

TEST(IntroCamera, RisesWithTheBlocksNearTheEdge) {
  HeightmapPeaks peaks{Bytes(64), Bytes(64)};
  EXPECT_NEAR(intro_camera(peaks, {}).z, 55.43, 0.005);
  peaks.rows[32] = peaks.columns[32] = 255;
  EXPECT_NEAR(intro_camera(peaks, {}).z, 55.43, 0.005);
  peaks.rows[63] = 100;
  EXPECT_NEAR(intro_camera(peaks, {}).z, 65.43, 0.005);
}

TEST(BlockRows, KernelsMatchThePlainRules) {
  for (int width = 1; width < 140; ++width) {
    Image image = noise_image({width, 1}, PixelKind::rgba, width);
    image.rgba_row(0)[width / 2].a = 0;
    const Image before = image;
    const ByteView samples = before.bytes().first(width);
    Bytes heights(width);
    Bytes peaks(width, 99);
    std::vector<uint16_t> sums(width, 1000);
    colors_to_blocks(image.rgba_row(0), heights);
    add_samples(samples, sums);
    EXPECT_EQ(raise_peaks(samples, peaks), std::ranges::max(samples));
    for (int x = 0; x < width; ++x) {
      const Rgba color = before.rgba_row(0)[x].a == 0 ? clear_color : before.rgba_row(0)[x];
      ASSERT_EQ(image.rgba_row(0)[x], color);
      ASSERT_EQ(heights[x], block_height(color));
      ASSERT_EQ(peaks[x], std::max<int>(99, samples[x]));
      ASSERT_EQ(sums[x], 1000 + samples[x]);
    }
  }
}

TEST(Paint, ChangesThePixelKindOnlyWhenItMust) {
  const Image indexed = indexed_image({2, 1}, {0, 1}, {test_red, test_green});
  EXPECT_EQ(painted_test_image(indexed, {{{0, 0}, test_green}, {{1, 0}, test_blue}}),
            indexed_image({2, 1}, {1, 2}, {test_red, test_green, test_blue}));
  EXPECT_EQ(painted_test_image(noise_image({2, 1}, PixelKind::indexed, 1), {{{0, 0}, test_red}}).kind(),
            PixelKind::rgb);

  const Image deep({{2, 1}, PixelKind::grey, 16}, {1, 2, 3, 4});
  EXPECT_EQ(painted_test_image(deep, {{{1, 0}, {9, 9, 9}}}), Image(deep.layout(), {1, 2, 9, 9}));
  EXPECT_EQ(painted_test_image(deep, {{{1, 0}, test_blue}, {{1, 0}, test_red}}),
            Image({{2, 1}, PixelKind::rgb, 16}, {1, 2, 1, 2, 1, 2, 255, 255, 0, 0, 0, 0}));
}

TEST(HeightExport, InterpolatesBetweenCornersThatStay) {
  EXPECT_EQ(exported_test_heights({2, 2}, {0, 100, 200, 65535}, {3, 3}, true),
            (std::vector<int>{200, 32868, 65535, 100, 16459, 32818, 0, 50, 100}));
  EXPECT_EQ(exported_test_heights({5, 1}, {7, 400, 0, 0, 9}, {3, 2}, false),
            (std::vector<int>{7, 100, 9, 7, 100, 9}));
}

TEST(BlockMesh, CoversEachVisibleUnitOfSurfaceOnceAndFacesOutwards) {
  Random random(3);
  for (int round = 0; round < 30; ++round) {
    const Grid<Rgba> colors = random_test_blocks(random);
    const auto height = [&](Point cell) { return colors.contains(cell) ? block_height(colors[cell]) : 0; };
    std::map<int, double> uncovered;
    for (int i = 0; i < colors.size().area(); ++i) {
      const Point cell{i % colors.width(), i / colors.width()};
      uncovered[height(cell)] += 1;
      for (const Point step : {Point{1, 0}, Point{-1, 0}, Point{0, 1}, Point{0, -1}}) {
        uncovered[height(cell)] += std::max(0, height(cell) - height(cell + step));
      }
    }
    for (const Quad& quad : test_mesh_quads(block_mesh(colors, 1, {}, 1'000'000))) {
      const Vector3 a = quad.corners[1] - quad.corners[0];
      const Vector3 b = quad.corners[3] - quad.corners[0];
      uncovered[quad.color.r] -=
          quad.normal.dot({a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x});
    }
    for (const auto& [grey, area] : uncovered) EXPECT_EQ(area, 0) << grey;
  }
}

TEST(BlockMesh, CountsMergedFacesAgainstTheLimit) {
  EXPECT_EQ(test_mesh_quads(block_mesh(Grid<Rgba>({50, 40}, test_red), 0.1, {}, 10)).size(), 5U);
  const Grid<Rgba> noise = survey_test_image(noise_image({50, 40}, PixelKind::rgb, 1)).colors;
  EXPECT_TRUE(fails_with("--resample 12 would fit", [&] { block_mesh(noise, 0.1, {}, 1000); }));
  EXPECT_LE(test_mesh_quads(block_mesh(noise, 0.1, 12, 1000)).size(), 500U);
}

TEST(BlockField, FindsTheSameHitAsTryingEveryBlock) {
  Random random(4);
  const auto real = [&](int least, int most) {
    return random.between(least * 1009, most * 1009) / 1009.0 + 1e-5;
  };
  for (int round = 0; round < 3000; ++round) {
    const BlockField field(random_test_blocks(random), 0.7);
    const Vector3 origin{real(-5, 24), real(-5, 24), real(0, 6)};
    Vector3 direction = Vector3{real(0, field.size().w), real(0, field.size().h), real(0, 3)} - origin;
    if (round % 3 == 0) (round % 2 == 0 ? direction.x : direction.z) = 0;
    std::optional<BlockHit> nearest;
    for (int i = 0; i < field.size().area(); ++i) {
      const Point cell{i % field.size().w, i / field.size().w};
      const auto hit = enter_box({origin, direction}, {{cell.x + 0.0, cell.y + 0.0, 0},
                                                       {cell.x + 1.0, cell.y + 1.0, field.top(cell)}});
      if (hit && (!nearest || hit->distance < nearest->distance)) nearest = BlockHit{*hit, cell};
    }
    const std::optional<BlockHit> found = field.cast({origin, direction});
    ASSERT_EQ(found.has_value(), nearest.has_value()) << round;
    if (!found) continue;
    ASSERT_EQ(std::pair(found->cell, found->axis), std::pair(nearest->cell, nearest->axis)) << round;
    ASSERT_NEAR(found->distance, nearest->distance, 1e-9);
  }
}

TEST(HeightmapJson, ReadsBackAndRefusesEveryPrefix) {
  const HeightmapIdentity identity{{4, 3}, 0x00C0FFEE, std::string(32, 'a')};
  const HeightmapDescription map{identity, {}, {2, 1.5, 7.25}, {{1, 2}}, "Previews/00c0ffee.png"};
  const std::string map_text = encode_heightmap_description(map).dump_line();
  const std::string record_text = encode_heightmap_record({identity, 41.5}).dump_line();
  EXPECT_EQ(decode_heightmap_description(Json::parse(as_bytes(map_text))), map);
  EXPECT_EQ(decode_heightmap_record(Json::parse(as_bytes(record_text))), (HeightmapRecord{identity, 41.5}));
  for (size_t length = 0; length < map_text.size(); ++length) {
    EXPECT_THROW(decode_heightmap_description(Json::parse(as_bytes(map_text).first(length))), Error);
  }
  for (size_t length = 0; length < record_text.size(); ++length) {
    EXPECT_THROW(decode_heightmap_record(Json::parse(as_bytes(record_text).first(length))), Error);
  }
}

}  // namespace
}  // namespace scanloom
