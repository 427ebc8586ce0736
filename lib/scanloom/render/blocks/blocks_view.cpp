#include "scanloom/render/blocks/blocks_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <vector>

#include "scanloom/model/heightmap/heightmap.hpp"
#include "scanloom/model/rows.hpp"
#include "scanloom/render/blocks/block_camera.hpp"
#include "scanloom/render/blocks/block_field.hpp"

namespace scanloom {
namespace {

/// The sun stands over the heightmap's left and bottom edges.
constexpr Vector3 towards_sun{-0.66, 0.3, 0.69};
constexpr double shadow_light = 0.7;
/// In a corner, light is down to this; it is back to full this many units away.
constexpr double corner_light = 0.78;
constexpr double corner_reach = 0.6;

/// Which way the side that was hit faces.
Point side_facing(const Ray& ray, const RayHit& hit) {
  const int sign = ray.direction[hit.axis] > 0 ? -1 : 1;
  return hit.axis == 0 ? Point{sign, 0} : Point{0, sign};
}

/// The light at `distance` from a wall of `wall_height`.
double light_beside_wall(double distance, double wall_height) {
  const double nearness = std::clamp(1 - distance / corner_reach, 0.0, 1.0);
  return 1 - (1 - corner_light) * nearness * nearness * std::clamp(wall_height / corner_reach, 0.0, 1.0);
}

double light_among_neighbours(const BlockField& field, Point cell, Vector3 point) {
  const double x = point.x - cell.x;
  const double y = point.y - cell.y;
  const auto beside = [&](Point step, double distance) {
    return light_beside_wall(distance, field.top(cell + step) - point.z);
  };
  return beside({-1, 0}, x) * beside({1, 0}, 1 - x) * beside({0, -1}, y) * beside({0, 1}, 1 - y);
}

double sunlight_at(const BlockField& field, Vector3 point, Vector3 normal) {
  constexpr double off_the_face = 1e-4;
  const bool shaded = normal.dot(towards_sun) > 0 && field.cast({point + normal * off_the_face, towards_sun});
  return shaded ? shadow_light : 1;
}

/// How bright the face is that a ray meets, from 0 to 1 for a top.
double face_light(const Ray& ray, const RayHit& hit) {
  if (hit.axis == 2) return ray.direction.z > 0 ? 0.45 : 1;
  const Point facing = side_facing(ray, hit);
  if (hit.axis == 0) return facing.x < 0 ? 0.86 : 0.6;
  return facing.y > 0 ? 0.78 : 0.54;
}

/// The same for a block, whose sides also darken towards their foot. With `shadows`, blocks shade each other.
double block_light(const BlockField& field, const Ray& ray, const BlockHit& hit, bool shadows) {
  const Vector3 point = ray.at(hit.distance);
  if (hit.axis == 2) {
    return shadows ? light_among_neighbours(field, hit.cell, point) * sunlight_at(field, point, {0, 0, 1})
                   : 1;
  }
  const Point facing = side_facing(ray, hit);
  const double light =
      face_light(ray, hit) * light_beside_wall(point.z - field.top(hit.cell + facing), corner_reach);
  const Vector3 normal{static_cast<double>(facing.x), static_cast<double>(facing.y), 0};
  return shadows ? light * sunlight_at(field, point, normal) : light;
}

// The things that a blocks view shows besides the heightmap.

struct BlockMark {
  Box3 box;
  Rgba color;
  Point cell;
  bool is_start = false;
};

constexpr Rgba start_mark_color{255, 48, 64};
constexpr Rgba cube_mark_color{255, 214, 40};

/// A box of `side` x `side` x `height` around a cell's centre, `lift` above the highest block under it.
Box3 box_over_cell(const BlockField& field, Point cell, double side, double lift, double height) {
  const int reach = static_cast<int>(side / 2 + 0.499);
  double floor = 0;
  for (int y = -reach; y <= reach; ++y) {
    for (int x = -reach; x <= reach; ++x) floor = std::max(floor, field.top(cell + Point{x, y}));
  }
  const Vector3 least{cell.x + (1 - side) / 2, cell.y + (1 - side) / 2, floor + lift};
  return {least, least + Vector3{side, side, height}};
}

/// A red post on the start, and a gold cube floating over each of `cubes`. They are `side` wide.
BlockMark start_mark(const BlockField& field, double side) {
  const Point cell = start_cell(field.size());
  return {box_over_cell(field, cell, side, 0, 3 * side), start_mark_color, cell, true};
}

std::vector<BlockMark> cube_marks(const BlockField& field, const std::vector<Point>& cubes, double side) {
  std::vector<BlockMark> marks;
  marks.reserve(cubes.size());
  for (const Point cell : cubes)
    marks.push_back({box_over_cell(field, cell, side, side / 2, side), cube_mark_color, cell});
  return marks;
}

/// The `side` at which marks can be made out with the whole heightmap in view.
double overview_mark_side(Size heightmap) {
  return std::max(0.6, std::max(heightmap.w, heightmap.h) / 64.0);
}

/// Whether a point on a mark's surface belongs to the dark rim that sets it off from any ground.
bool on_mark_rim(const BlockMark& mark, Vector3 point) {
  const double rim = (mark.box.most.x - mark.box.least.x) / 12;
  int near_faces = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (point[axis] < mark.box.least[axis] + rim || point[axis] > mark.box.most[axis] - rim) ++near_faces;
  }
  return near_faces >= 2;
}

constexpr double player_eye_height = 2.5;
constexpr Heading player_heading{-90, -8};
constexpr double player_mark_side = 0.6;
constexpr double mark_rim_light = 0.35;

/// Where in a pixel its rays pass when antialiasing: a rotated grid, which is best on near-level edges.
constexpr std::array<std::array<double, 2>, 4> antialias_offsets{
    {{0.375, 0.125}, {0.875, 0.375}, {0.625, 0.875}, {0.125, 0.625}}};

/// What one ray meets first: a mark, a block or nothing.
struct BlockSight {
  std::optional<BlockHit> hit;
  const BlockMark* mark = nullptr;
};

std::vector<BlockMark> scene_marks(const BlocksScene& scene, const BlockField& field, uint32_t crc) {
  if (!scene.marks) return {};
  const bool from_start = scene.camera.kind == BlocksCameraKind::player;
  const double side = from_start ? player_mark_side : overview_mark_side(field.size());
  std::vector<BlockMark> marks = cube_marks(field, place_cubes(field.size(), crc, scene.cubes), side);
  if (!from_start) marks.push_back(start_mark(field, side));
  return marks;
}

BlockCamera scene_camera(const BlocksScene& scene, const BlockField& field, const HeightmapPeaks& peaks,
                         const std::vector<BlockMark>& marks) {
  const BlocksCameraChoice& choice = scene.camera;
  const auto from = [&](Vector3 eye, Heading heading) {
    return BlockCamera::perspective(scene.size, eye, heading, scene.viewing.fov);
  };
  if (choice.kind == BlocksCameraKind::intro) return from(intro_camera(peaks, scene.viewing), {-90, -90});
  if (choice.kind == BlocksCameraKind::player) {
    const Point start = start_cell(field.size());
    return from({start.x + 0.5, start.y + 0.5, field.top(start) + player_eye_height}, player_heading);
  }
  if (choice.kind == BlocksCameraKind::placed) {
    const Vector3 target = choice.look_at.value_or(Vector3{field.size().w / 2.0, field.size().h / 2.0, 0});
    return from(choice.at, choice.heading.value_or(heading_of(target - choice.at)));
  }
  std::vector<Box3> boxes;
  boxes.reserve(marks.size());
  for (const BlockMark& mark : marks) boxes.push_back(mark.box);
  return BlockCamera::isometric(scene.size, field, boxes);
}

Rgba lit_color(Rgba color, double light) {
  const int level = static_cast<int>(light * 256);
  const auto dim = [&](int sample) { return static_cast<uint8_t>((sample * level + 128) / 256); };
  return {dim(color.r), dim(color.g), dim(color.b)};
}

Rgba average_by_alpha(const std::array<Rgba, antialias_offsets.size()>& colors) {
  int alpha = 0;
  for (const Rgba color : colors) alpha += color.a;
  if (alpha == 0) return clear_color;
  const auto average = [&](uint8_t Rgba::*channel) {
    int sum = 0;
    for (const Rgba color : colors) sum += color.*channel * color.a;
    return static_cast<uint8_t>((sum + alpha / 2) / alpha);
  };
  return {average(&Rgba::r), average(&Rgba::g), average(&Rgba::b),
          static_cast<uint8_t>((alpha + colors.size() - 1) / colors.size())};
}

class BlocksView : public View {
 public:
  BlocksView(const BlocksScene& scene, BlockMap heightmap)
      : scene_(scene),
        file_(std::move(heightmap.file)),
        field_(std::move(heightmap.colors), scene.viewing.height_scale),
        marks_(scene_marks(scene, field_, heightmap.crc)),
        camera_(scene_camera(scene, field_, heightmap.peaks, marks_)) {
    for (const BlockMark& mark : marks_) mark_areas_.push_back(camera_.screen_area(mark.box));
  }

  [[nodiscard]] Rect bounds() const override { return Rect::of(scene_.size); }

  [[nodiscard]] std::unique_ptr<RowSource> draw(Rect area, int64_t /*time*/) const override {
    return painted_rows({area.size()}, area.corner(),
                        [this](Image& band, Point corner) { draw_band(band, corner); });
  }

  [[nodiscard]] std::vector<Cause> explain(const Grid<uint8_t>& changed, Point corner,
                                           int64_t /*time*/) const override {
    const Rect area = intersect(Rect::at(corner, changed.size()), bounds());
    std::map<std::string, int64_t> other_pixels;
    Cause blocks{0, "", file_};
    Rect cells;
    for (int y = area.y; y < area.bottom(); ++y) {
      const std::vector<size_t> marks = marks_in_row(y);
      for (int x = area.x; x < area.right(); ++x) {
        if (changed[Point{x, y} - corner] == 0) continue;
        const BlockSight found_at = look(camera_.ray_through(x + 0.5, y + 0.5), x, marks);
        if (found_at.hit && found_at.mark == nullptr) {
          ++blocks.pixels;
          cells = unite(cells, Rect::at(found_at.hit->cell, {1, 1}));
        } else {
          ++other_pixels[describe_mark(found_at.mark)];
        }
      }
    }
    blocks.what =
        fmt::format("blocks ({},{}) to ({},{})", cells.x, cells.y, cells.right() - 1, cells.bottom() - 1);
    std::vector<Cause> causes;
    if (blocks.pixels > 0) causes.push_back(blocks);
    for (const auto& [what, pixels] : other_pixels) causes.push_back({pixels, what, ""});
    std::ranges::stable_sort(causes, std::greater(), &Cause::pixels);
    return causes;
  }

 private:
  static std::string describe_mark(const BlockMark* mark) {
    if (mark == nullptr) return "the background";
    return fmt::format("the {} at ({},{})", mark->is_start ? "start" : "cube", mark->cell.x, mark->cell.y);
  }

  [[nodiscard]] std::vector<size_t> marks_in_row(int y) const {
    std::vector<size_t> marks;
    for (size_t i = 0; i < marks_.size(); ++i) {
      if (y >= mark_areas_[i].y && y < mark_areas_[i].bottom()) marks.push_back(i);
    }
    return marks;
  }

  [[nodiscard]] BlockSight look(const Ray& ray, int column, const std::vector<size_t>& marks) const {
    BlockSight found_at{field_.cast(ray)};
    for (const size_t i : marks) {
      if (column < mark_areas_[i].x || column >= mark_areas_[i].right()) continue;
      const std::optional<RayHit> hit = enter_box(ray, marks_[i].box);
      if (!hit || hit->distance == 0 || (found_at.hit && found_at.hit->distance <= hit->distance)) continue;
      found_at = {BlockHit{*hit, marks_[i].cell}, &marks_[i]};
    }
    return found_at;
  }

  [[nodiscard]] Rgba sample(Point pixel, std::array<double, 2> offset,
                            const std::vector<size_t>& marks) const {
    const Ray ray = camera_.ray_through(pixel.x + offset[0], pixel.y + offset[1]);
    const auto [hit, mark] = look(ray, pixel.x, marks);
    if (!hit) return scene_.background;
    if (mark == nullptr)
      return lit_color(field_.color(hit->cell), block_light(field_, ray, *hit, scene_.shadows));
    return lit_color(mark->color,
                     on_mark_rim(*mark, ray.at(hit->distance)) ? mark_rim_light : face_light(ray, *hit));
  }

  [[nodiscard]] Rgba pixel_color(Point pixel, const std::vector<size_t>& marks) const {
    if (!scene_.antialias) return sample(pixel, {0.5, 0.5}, marks);
    std::array<Rgba, antialias_offsets.size()> colors;
    for (size_t i = 0; i < colors.size(); ++i) colors[i] = sample(pixel, antialias_offsets[i], marks);
    return average_by_alpha(colors);
  }

  void draw_band(Image& band, Point corner) const {
    const Rect shown = intersect(Rect::at(corner, band.size()), bounds());
    for (int y = shown.y; y < shown.bottom(); ++y) {
      const std::vector<size_t> marks = marks_in_row(y);
      const std::span<Rgba> row = band.rgba_row(y - corner.y);
      for (int x = shown.x; x < shown.right(); ++x) row[x - corner.x] = pixel_color({x, y}, marks);
    }
  }

  BlocksScene scene_;
  std::string file_;
  BlockField field_;
  std::vector<BlockMark> marks_;
  BlockCamera camera_;
  /// For each mark.
  std::vector<Rect> mark_areas_;
};

}  // namespace

std::unique_ptr<View> blocks_view(const BlocksScene& scene, BlockMap heightmap) {
  return std::make_unique<BlocksView>(scene, std::move(heightmap));
}

}  // namespace scanloom
