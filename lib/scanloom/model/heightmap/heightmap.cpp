#include "scanloom/model/heightmap/heightmap.hpp"

#include <fmt/format.h>

#include <unordered_set>

#include "scanloom/base/error.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/base/random.hpp"
#include "scanloom/base/trigonometry.hpp"

namespace scanloom {
namespace {

constexpr int least_heightmap_pixels = 11;

/// The camera height that one axis needs. `spread` is how far the view reaches along it for each unit down.
double height_to_see_peaks(const std::vector<uint8_t>& peaks, double spread, double height_scale) {
  const double centre = static_cast<double>(peaks.size()) / 2;
  double height = 0;
  for (int i = 0; i < std::ssize(peaks); ++i) {
    const double far_edge = std::max(centre - i, i + 1 - centre);
    height = std::max(height, far_edge / spread + peaks[i] * height_scale);
  }
  return height;
}

}  // namespace

void check_heightmap_size(Size heightmap, int max_side) {
  if (heightmap.area() < least_heightmap_pixels) {
    throw Error(fmt::format("{}x{} is too small: a map needs more than {} pixels", heightmap.w, heightmap.h,
                            least_heightmap_pixels - 1))
        .hint("use a larger picture");
  }
  if (const int side = std::max(heightmap.w, heightmap.h); side > max_side) {
    throw Error(fmt::format("{}x{} is too large: a map's sides must be under {} (at most {})", heightmap.w,
                            heightmap.h, max_side + 1, max_side))
        .hint(fmt::format("scale it down, or raise the option max-side to {}", side));
  }
  limits::check_image_size(heightmap.w, heightmap.h);
}

void check_cube_count(Size heightmap, int count) {
  if (count >= heightmap.area()) {
    throw Error(fmt::format("{} cubes do not fit: a {}x{} map has {} cells besides the start", count,
                            heightmap.w, heightmap.h, heightmap.area() - 1))
        .hint("ask for fewer cubes");
  }
}

std::vector<Point> place_cubes(Size heightmap, uint32_t crc, int count) {
  check_cube_count(heightmap, count);
  const Point start = start_cell(heightmap);
  std::unordered_set<int64_t> taken{int64_t{start.y} * heightmap.w + start.x};
  Random random(crc);
  std::vector<Point> cubes;
  while (std::ssize(cubes) < count) {
    const auto cell = static_cast<int64_t>(random.below(heightmap.area()));
    if (taken.insert(cell).second)
      cubes.push_back({static_cast<int>(cell % heightmap.w), static_cast<int>(cell / heightmap.w)});
  }
  return cubes;
}

Vector3 intro_camera(const HeightmapPeaks& peaks, const HeightmapViewing& viewing) {
  const double spread = tan_degrees(viewing.fov / 2);
  return {static_cast<double>(peaks.columns.size()) / 2, static_cast<double>(peaks.rows.size()) / 2,
          std::max(height_to_see_peaks(peaks.rows, spread, viewing.height_scale),
                   height_to_see_peaks(peaks.columns, spread * viewing.aspect, viewing.height_scale))};
}

std::string crc_text(uint32_t crc) {
  return fmt::format("{:08x}", crc);
}

}  // namespace scanloom
