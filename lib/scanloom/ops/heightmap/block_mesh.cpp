// Tops are merged by greedy meshing (Lysenko, "Meshing in a Minecraft Game"), and sides by runs along each
// edge.

#include "scanloom/ops/heightmap/block_mesh.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scanloom/base/error.hpp"
#include "scanloom/model/heightmap/heightmap.hpp"
#include "scanloom/model/scale.hpp"

namespace scanloom {
namespace {

struct MeshBlocks {
  /// Opaque, so that equal colours are equal blocks.
  Grid<Rgba> colors;
  /// The ground that they cover.
  Size ground;
  double height_scale = 0;

  [[nodiscard]] int height_at(Point cell) const {
    return colors.contains(cell) ? block_height(colors[cell]) : 0;
  }
  [[nodiscard]] Vector3 vertex(Point corner, int height) const {
    return {static_cast<double>(corner.x) * ground.w / colors.width(), height * height_scale,
            static_cast<double>(corner.y) * ground.h / colors.height()};
  }
};

/// What shows of one block's side: from its neighbour's height up to its own.
struct MeshSide {
  Rgba color;
  int foot = 0;

  bool operator==(const MeshSide&) const = default;
};

/// The widest run of unmeshed equal blocks from `first`, taken as far down as it goes.
Rect grow_mesh_top(const Grid<Rgba>& colors, const Grid<uint8_t>& meshed, Point first) {
  const auto joins = [&](Point cell) {
    return colors.contains(cell) && meshed[cell] == 0 && colors[cell] == colors[first];
  };
  Rect top = Rect::at(first, {1, 1});
  while (joins({top.right(), top.y})) ++top.w;
  for (;; ++top.h) {
    for (int x = top.x; x < top.right(); ++x) {
      if (!joins({x, top.bottom()})) return top;
    }
  }
}

void mesh_block_tops(const MeshBlocks& blocks, const QuadSink& sink) {
  Grid<uint8_t> meshed(blocks.colors.size());
  for (int y = 0; y < meshed.height(); ++y) {
    for (int x = 0; x < meshed.width(); ++x) {
      if (meshed[{x, y}] != 0) continue;
      const Rect top = grow_mesh_top(blocks.colors, meshed, {x, y});
      for (int row = y; row < top.bottom(); ++row) std::ranges::fill(meshed.row(row).subspan(x, top.w), 1);
      const int height = blocks.height_at({x, y});
      sink({{blocks.vertex({x, y}, height), blocks.vertex({x, top.bottom()}, height),
             blocks.vertex({top.right(), top.bottom()}, height), blocks.vertex({top.right(), y}, height)},
            {0, 1, 0},
            blocks.colors[{x, y}]});
    }
  }
}

/// The side that faces `facing`, of the blocks from `first` up to `end`.
Quad mesh_side_quad(const MeshBlocks& blocks, Point first, Point end, Point facing, MeshSide side) {
  const Point to_edge{std::max(facing.x, 0), std::max(facing.y, 0)};
  Point left = first + to_edge;
  Point right = end + to_edge;
  if (facing.x > 0 || facing.y < 0) std::swap(left, right);
  const int height = block_height(side.color);
  return {{blocks.vertex(left, side.foot), blocks.vertex(right, side.foot), blocks.vertex(right, height),
           blocks.vertex(left, height)},
          {static_cast<double>(facing.x), 0, static_cast<double>(facing.y)},
          side.color};
}

void mesh_block_sides(const MeshBlocks& blocks, Point facing, const QuadSink& sink) {
  const Point along = facing.x == 0 ? Point{1, 0} : Point{0, 1};
  const Point across{along.y, along.x};
  const auto side_at = [&](Point cell) {
    return MeshSide{blocks.colors[cell], blocks.height_at(cell + facing)};
  };
  for (Point line; blocks.colors.contains(line); line = line + across) {
    for (Point first = line, end = line; blocks.colors.contains(first); first = end) {
      const MeshSide side = side_at(first);
      while (blocks.colors.contains(end) && side_at(end) == side) end = end + along;
      if (side.foot < block_height(side.color)) sink(mesh_side_quad(blocks, first, end, facing, side));
    }
  }
}

void mesh_all_blocks(const MeshBlocks& blocks, const QuadSink& sink) {
  mesh_block_tops(blocks, sink);
  if (blocks.height_scale == 0) return;
  for (const Point facing : {Point{0, 1}, Point{0, -1}, Point{1, 0}, Point{-1, 0}}) {
    mesh_block_sides(blocks, facing, sink);
  }
}

Size mesh_size_within(Size heightmap, int side) {
  return {std::min(heightmap.w, side), std::min(heightmap.h, side)};
}

/// When nothing merges there is a quad for each block and for each edge of the grid.
int64_t most_mesh_triangles(Size blocks) {
  return 2 * (3 * blocks.area() + blocks.w + blocks.h);
}

void check_mesh_size(const MeshBlocks& blocks, int64_t most_triangles) {
  if (most_mesh_triangles(blocks.colors.size()) <= most_triangles) return;
  int fitting = 1;
  while (most_mesh_triangles(mesh_size_within(blocks.ground, fitting + 1)) <= most_triangles) ++fitting;
  int64_t triangles = 0;
  mesh_all_blocks(blocks, [&](const Quad&) {
    if ((triangles += 2) <= most_triangles) return;
    throw Error(fmt::format("the mesh of {}x{} blocks is over the limit of {} triangles",
                            blocks.colors.width(), blocks.colors.height(), most_triangles))
        .hint(fmt::format("--resample {} would fit", fitting));
  });
}

Grid<Rgba> sample_mesh_blocks(const Grid<Rgba>& colors, Size size) {
  const auto samples = [](int from, int to) {
    return nearest_samples(from, to, static_cast<double>(to) / from);
  };
  const std::vector<int> columns = samples(colors.width(), size.w);
  const std::vector<int> rows = samples(colors.height(), size.h);
  Grid<Rgba> sampled(size);
  for (int y = 0; y < size.h; ++y) {
    for (int x = 0; x < size.w; ++x) sampled[{x, y}] = colors[{columns[x], rows[y]}];
  }
  return sampled;
}

}  // namespace

QuadSource block_mesh(Grid<Rgba> colors, double height_scale, std::optional<int> resample,
                      int64_t most_triangles) {
  const Size ground = colors.size();
  if (resample) colors = sample_mesh_blocks(colors, mesh_size_within(ground, *resample));
  for (Rgba& color : colors.cells()) color.a = 255;
  MeshBlocks blocks{std::move(colors), ground, height_scale};
  check_mesh_size(blocks, most_triangles);
  return [kept = std::move(blocks)](const QuadSink& sink) { mesh_all_blocks(kept, sink); };
}

}  // namespace scanloom
