#include "scanloom/render/raycast/raycast_frame.hpp"

#include <cmath>
#include <cstring>

#include "scanloom/model/pixels.hpp"
#include "scanloom/render/draw/blend_kernels.hpp"

namespace scanloom {
namespace {

int light_at_depth(const RaycastShading& shading, double depth, bool north_or_south = false) {
  const double nearness = shading.distance > 0 ? std::max(0.0, 1 - depth / shading.distance) : 1;
  return static_cast<int>(std::lround(nearness * (north_or_south ? 1 - shading.sides : 1) * full_light));
}

TextureStrip wall_strip(const RaycastScene& scene, const WallHit& hit, const Image& texture) {
  const int column = std::min(static_cast<int>(hit.across * texture.width()), texture.width() - 1);
  return {texture, column, hit.top, hit.bottom, light_at_depth(scene.shading, hit.depth, hit.north_or_south)};
}

Rgba floor_or_ceiling_color(const RaycastFrame& frame, int y) {
  const RaycastScene& scene = frame.world.scene;
  const double from_horizon = std::max(0.5, std::abs(y + 0.5 - scene.size.h / 2.0));
  const int light = light_at_depth(scene.shading, scene.cell / 2 * frame.eye.plane / from_horizon);
  return blend_over(shaded_color(frame.is_floor_row(y) ? scene.floor : scene.ceiling, light),
                    scene.background);
}

/// Repeats the first `pixel_bytes` of a colour by doubling what is filled already.
void fill_pixel_run(std::span<uint8_t> run, Rgba color, size_t pixel_bytes) {
  std::memcpy(run.data(), &color, pixel_bytes);
  for (size_t filled = pixel_bytes; filled < run.size(); filled *= 2) {
    std::memcpy(&run[filled], run.data(), std::min(filled, run.size() - filled));
  }
}

}  // namespace

RaycastWorld raycast_world(RaycastScene scene, std::vector<Clip> clips) {
  clips = with_images(clips, to_rgba);
  for (WallKind& wall : scene.walls) {
    if (wall.clip) continue;
    wall.clip = clips.size();
    clips.emplace_back(
        std::vector{ClipFrame{std::make_shared<const Image>(filled_image({1, 1}, wall.color))}});
  }
  return {std::move(scene), std::move(clips)};
}

RaycastFrame::RaycastFrame(const RaycastWorld& raycast_world, int64_t instant)
    : world(raycast_world), eye(raycast_eye(world.scene, instant)), columns(world.scene.size.w) {
  const RaycastScene& scene = world.scene;
  for (int x = 0; x < scene.size.w; ++x) {
    const WallHit& hit = columns[x].hit = cast_ray(scene, eye, x);
    if (hit.top == hit.bottom) continue;
    const Clip& texture = world.clips[*scene.walls[hit.wall - 1].clip];
    columns[x].strip = wall_strip(scene, hit, *texture.frame_at(instant).image);
  }
  for (size_t i = 0; i < scene.sprites.size(); ++i) {
    const BillboardPlace place = place_billboard(scene, eye, scene.sprites[i], instant);
    if (place.dropped || place.box.empty()) continue;
    const Clip& art = world.clips[scene.sprites[i].views[place.view]];
    sprites.push_back({i, place, &art.frame_at(instant), light_at_depth(scene.shading, place.depth)});
  }
  std::ranges::stable_sort(sprites, std::greater{}, [](const Placed& sprite) { return sprite.place.depth; });
}

void RaycastFrame::paint(Image& band, Point corner) const {
  const Rect area = intersect(Rect::at(corner, band.size()), Rect::of(world.scene.size));
  if (area.empty()) return;
  const size_t pixel_bytes = band.layout().pixel_bytes();
  const StripTarget target{&band.row(area.y - corner.y)[(area.x - corner.x) * pixel_bytes], pixel_bytes,
                           band.layout().row_bytes(), area};
  for (int y = area.y; y < area.bottom(); ++y) {
    fill_pixel_run({target.pixel({area.x, y}), area.w * pixel_bytes}, floor_or_ceiling_color(*this, y),
                   pixel_bytes);
  }
  for (int x = area.x; x < area.right(); ++x) draw_wall_strip(columns[x].strip, target, x);
  for (const Placed& sprite : sprites) {
    const Rect part = intersect(sprite.place.box, area);
    for (int x = part.x; x < part.right(); ++x) {
      if (passes_depth_test(sprite.place, x)) draw_billboard_strip(billboard_strip(sprite, x), target, x);
    }
  }
}

TextureStrip billboard_strip(const RaycastFrame::Placed& sprite, int x) {
  const Rect& box = sprite.place.box;
  const Image& texture = *sprite.art->image;
  const int64_t column = (2 * int64_t{x - box.x} + 1) * texture.width() / (2 * int64_t{box.w});
  return {texture, static_cast<int>(column), box.y, box.bottom(), sprite.light};
}

}  // namespace scanloom
