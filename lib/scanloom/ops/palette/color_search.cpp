#include "scanloom/ops/palette/color_search.hpp"

#include <algorithm>

#include "scanloom/base/platform.hpp"

namespace scanloom {
namespace {

constexpr int search_lanes = 8;
constexpr int search_scale = 512;
/// The rank of the unused entries that fill the last vector.
constexpr int32_t rank_of_no_entry = 1 << 29;

constexpr int whole_search_vectors(int size) {
  return (size + search_lanes - 1) / search_lanes * search_lanes;
}

SCANLOOM_VECTOR_KERNEL int32_t lowest_color_rank(const ColorSearch::Columns& columns, int size, Rgba p) {
  int32_t lowest = rank_of_no_entry;
  for (int i = 0; i < whole_search_vectors(size); ++i) {
    const int32_t dot = p.r * columns.r[i] + p.g * columns.g[i] + p.b * columns.b[i] + p.a * columns.a[i];
    lowest = std::min(lowest, columns.base[i] - dot);
  }
  return lowest;
}

/// How far each entry's rank is from beating `rival`'s at the cube's corner that favours it most.
SCANLOOM_VECTOR_KERNEL void color_rank_leads(const ColorSearch::Columns& columns, int size, int rival, Rgba p,
                                             int reach, int32_t* __restrict leads) {
  const int32_t rival_r = columns.r[rival];
  const int32_t rival_g = columns.g[rival];
  const int32_t rival_b = columns.b[rival];
  const int32_t rival_base = columns.base[rival];
  for (int i = 0; i < whole_search_vectors(size); ++i) {
    const int32_t r = columns.r[i] - rival_r;
    const int32_t g = columns.g[i] - rival_g;
    const int32_t b = columns.b[i] - rival_b;
    const int32_t at_corner = columns.base[i] - rival_base - (p.r * r + p.g * g + p.b * b);
    leads[i] = at_corner - reach * (std::max(r, 0) + std::max(g, 0) + std::max(b, 0));
  }
}

}  // namespace

ColorSearch::ColorSearch() {
  columns_.base.fill(rank_of_no_entry);
}

void ColorSearch::add(Rgba point, int index) {
  columns_.r.at(size_) = search_scale * point.r;
  columns_.g[size_] = search_scale * point.g;
  columns_.b[size_] = search_scale * point.b;
  columns_.a[size_] = search_scale * point.a;
  columns_.base[size_] = 256 * color_dot(point, point) + index;
  ++size_;
}

ColorMatch ColorSearch::nearest(Rgba point) const {
  const int32_t rank = lowest_color_rank(columns_, size_, point);
  return {static_cast<uint8_t>(rank), (rank >> 8) + color_dot(point, point)};
}

int ColorSearch::contenders(Rgba corner, int side, std::array<uint8_t, 256>& indices) const {
  const auto middle = [&](int value) { return static_cast<uint8_t>(value + side / 2); };
  const uint8_t central = nearest({middle(corner.r), middle(corner.g), middle(corner.b)}).index;
  int rival = 0;
  while (static_cast<uint8_t>(columns_.base[rival]) != central) ++rival;
  std::array<int32_t, 256> leads;
  color_rank_leads(columns_, size_, rival, corner, side - 1, leads.data());
  int count = 0;
  for (int i = 0; i < size_; ++i) {
    if (leads[i] <= 0) indices[count++] = static_cast<uint8_t>(columns_.base[i]);
  }
  return count;
}

}  // namespace scanloom
