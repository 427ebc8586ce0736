#include "scanloom/model/projection.hpp"

#include "unit/support.hpp"

namespace scanloom {
namespace {

Projection random_projection(Random& random) {
  Projection projection{static_cast<ProjectionKind>(random.below(5)),
                        {2 * random.between(2, 40), 2 * random.between(2, 40)}};
  if (projection.is_staggered()) projection.stagger = {random.below(2) == 0, random.below(2) == 0};
  if (projection.kind == ProjectionKind::hexagonal)
    projection.stagger.side = 2 * random.between(0, std::min(projection.tile.w, projection.tile.h) / 4);
  return projection;
}

Point random_cell(Random& random) {
  return {random.between(-500, 500), random.between(-500, 500)};
}

}  // namespace

TEST(Projection, PickingAPlottedCentreGivesTheCell) {
  Random random(1);
  for (int i = 0; i < 5000; ++i) {
    const Projection projection = random_projection(random);
    const Point cell = random_cell(random);
    const Point centre = projection.cell_to_pixel(cell) + Point{projection.tile.w / 2, projection.tile.h / 2};
    ASSERT_EQ(projection.pixel_to_cell(centre), cell) << "case " << i;
  }
}

TEST(Projection, APixelLiesInItsCellsBox) {
  Random random(2);
  for (int i = 0; i < 5000; ++i) {
    const Projection projection = random_projection(random);
    const Point pixel = random_cell(random);
    const Rect box = Rect::at(projection.cell_to_pixel(projection.pixel_to_cell(pixel)), projection.box());
    ASSERT_TRUE(box.contains(pixel)) << "case " << i;
  }
}

TEST(Projection, EachStepGoesItsWayAndIsUndoneByItsOpposite) {
  const std::vector<Point> ways{{0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}};
  const auto sign = [](int value) { return std::clamp(value, -1, 1); };
  Random random(3);
  for (int i = 0; i < 5000; ++i) {
    const Projection projection = random_projection(random);
    const Point cell = random_cell(random);
    const auto direction = static_cast<Direction>(i % 8);
    const Point next = projection.step(cell, direction);
    const Point moved = projection.cell_to_pixel(next) - projection.cell_to_pixel(cell);
    ASSERT_EQ((Point{sign(moved.x), sign(moved.y)}), ways[i % 8]) << "case " << i;
    ASSERT_EQ(projection.step(next, opposite(direction)), cell) << "case " << i;
  }
}

TEST(Projection, ADiamondsRowsGrowByFourPixels) {
  const Projection diamond{ProjectionKind::diamond, {12, 6}};
  std::vector<int> widths(6);
  for (int y = 0; y < 6; ++y) {
    for (int x = 0; x < 12; ++x) widths[y] += diamond.pixel_to_cell({x, y}) == Point{} ? 1 : 0;
  }
  EXPECT_EQ(widths, (std::vector{4, 8, 12, 8, 4, 0}));
}

}  // namespace scanloom
