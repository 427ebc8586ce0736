#include "scanloom/render/blocks/blocks_view.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "scanloom/model/painted_rows.hpp"
#include "scanloom/render/blocks/block_camera.hpp"
#include "scanloom/render/blocks/block_light.hpp"
#include "scanloom/render/blocks/block_marks.hpp"

namespace scanloom {
namespace {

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

BlockCamera scene_camera(const BlocksScene& scene, const BlockField& field, const MapPeaks& peaks,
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
  BlocksView(const BlocksScene& scene, BlockMap map)
      : scene_(scene),
        file_(std::move(map.file)),
        field_(std::move(map.colors), scene.viewing.height_scale),
        marks_(scene_marks(scene, field_, map.crc)),
        camera_(scene_camera(scene, field_, map.peaks, marks_)) {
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
        const BlockSight sight = look(camera_.ray_through(x + 0.5, y + 0.5), x, marks);
        if (sight.hit && sight.mark == nullptr) {
          ++blocks.pixels;
          cells = unite(cells, Rect::at(sight.hit->cell, {1, 1}));
        } else {
          ++other_pixels[describe_mark(sight.mark)];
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
    BlockSight sight{field_.cast(ray)};
    for (const size_t i : marks) {
      if (column < mark_areas_[i].x || column >= mark_areas_[i].right()) continue;
      const std::optional<RayHit> hit = enter_box(ray, marks_[i].box);
      if (!hit || hit->distance == 0 || (sight.hit && sight.hit->distance <= hit->distance)) continue;
      sight = {BlockHit{*hit, marks_[i].cell}, &marks_[i]};
    }
    return sight;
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

std::unique_ptr<View> blocks_view(const BlocksScene& scene, BlockMap map) {
  return std::make_unique<BlocksView>(scene, std::move(map));
}

}  // namespace scanloom
