// Writes to stdout the pixels of seeded raycast and blocks scenes, and the raycast's unrounded numbers, in
// which the least difference between two builds shows.

#include <cstdio>
#include <memory>
#include <span>
#include <vector>

#include "scanloom/base/random.hpp"
#include "scanloom/render/blocks/blocks_view.hpp"
#include "scanloom/render/raycast/raycast_frame.hpp"

namespace scanloom {
namespace {

constexpr Size drawn_screen{161, 100};

template <typename Value>
void put_values(std::span<const Value> values) {
  static_cast<void>(std::fwrite(values.data(), sizeof(Value), values.size(), stdout));
}

/// From 0 to `most`, with a fraction that binary cannot hold.
double any_length(Random& random, int most) {
  return static_cast<double>(random.next() % (most * uint64_t{997})) / 997;
}

Clip noise_clip(Random& random) {
  Image image({{13, 11}, PixelKind::rgba});
  for (uint8_t& sample : image.bytes()) sample = static_cast<uint8_t>(random.next());
  return Clip({{std::make_shared<const Image>(std::move(image))}});
}

/// A room with pillars and a gap in its wall, full of sprites that move and turn.
RaycastWorld crowded_room(Random& random) {
  RaycastScene scene;
  scene.size = drawn_screen;
  scene.fov = 30 + any_length(random, 100);
  scene.grid = Grid<uint16_t>({9, 9});
  for (int i = 0; i < 8; ++i) scene.grid[{i, 0}] = scene.grid[{0, i}] = scene.grid[{i, 8}] = 1;
  scene.grid[{6, 2}] = scene.grid[{2, 5}] = 1;
  scene.walls = {{"#", 0}};
  scene.floor = {90, 70, 50};
  scene.ceiling = {40, 60, 200, 130};
  scene.shading = {0.3, 1500};
  scene.camera = {{{350 + any_length(random, 100), 450}, {7.3, -3.1}}, any_length(random, 360), 97.1};
  for (int i = 0; i < 24; ++i) {
    const Motion motion{{any_length(random, 900), any_length(random, 900)}, {any_length(random, 9), -1.7}};
    scene.sprites.push_back({{0, 1, 2, 3, 4, 5, 6, 7},
                             {motion, any_length(random, 360), 33.3},
                             1 + any_length(random, 90),
                             1 + any_length(random, 90),
                             any_length(random, 30)});
  }
  std::vector<Clip> clips;
  while (clips.size() < 8) clips.push_back(noise_clip(random));
  return raycast_world(std::move(scene), std::move(clips));
}

void put_raycast(const RaycastFrame& frame) {
  Image picture({drawn_screen, PixelKind::rgb});
  frame.paint(picture, {});
  put_values<uint8_t>(picture.bytes());
  std::vector<double> numbers;
  for (const RaycastFrame::Column& column : frame.columns)
    numbers.insert(numbers.end(), {column.hit.depth, column.hit.across});
  for (const RaycastFrame::Placed& sprite : frame.sprites)
    numbers.insert(numbers.end(), {sprite.place.angle, sprite.place.depth, sprite.place.width});
  put_values<double>(numbers);
}

BlockMap noise_blocks(Random& random) {
  const Size size{23, 17};
  BlockMap map{"", Grid<Rgba>(size), {std::vector<uint8_t>(size.h), std::vector<uint8_t>(size.w)}};
  const auto byte = [&] { return static_cast<uint8_t>(random.next()); };
  for (int y = 0; y < size.h; ++y) {
    for (int x = 0; x < size.w; ++x) {
      const uint8_t height = block_height(map.colors[{x, y}] = {byte(), byte(), byte()});
      map.peaks.rows[y] = std::max(map.peaks.rows[y], height);
      map.peaks.columns[x] = std::max(map.peaks.columns[x], height);
    }
  }
  return map;
}

void put_blocks(const BlocksCameraChoice& camera, Random& random) {
  BlocksScene scene{drawn_screen, {10, 20, 30, 128}};
  scene.camera = camera;
  scene.viewing = {0.013, 47.3, 1.61};
  scene.marks = scene.shadows = true;
  const std::unique_ptr<View> view = blocks_view(scene, noise_blocks(random));
  const std::unique_ptr<RowSource> rows = view->draw(view->bounds(), 0);
  for (int band = 0; band < band_count(drawn_screen); ++band)
    put_values<uint8_t>(rows->read_band(band).bytes());
}

void put_all_views() {
  Random random(1);
  for (int room = 0; room < 8; ++room) {
    const RaycastWorld world = crowded_room(random);
    for (int64_t time = 0; time < 4000; time += 777) put_raycast({world, time});
  }
  for (const BlocksCameraKind kind :
       {BlocksCameraKind::intro, BlocksCameraKind::player, BlocksCameraKind::iso})
    put_blocks({kind}, random);
  put_blocks({BlocksCameraKind::placed, {-3.3, 20.7, 9.1}}, random);
}

}  // namespace
}  // namespace scanloom

int main() {
  scanloom::put_all_views();
}
