#include "scanloom/model/map/cells.hpp"

namespace scanloom {
namespace {

Point chunk_corner_of(Point cell) {
  return cell - Point{floor_mod(cell.x, Cells::chunk_side), floor_mod(cell.y, Cells::chunk_side)};
}

}  // namespace

void Cells::set(Point cell, Gid gid) {
  if (grid_.contains(cell)) {
    grid_[cell] = gid;
  } else if (gid != 0 || in_chunks(cell) != 0) {
    const Rect chunk = Rect::at(chunk_corner_of(cell), {chunk_side, chunk_side});
    chunks_.try_emplace({chunk.y, chunk.x}, chunk.size()).first->second[cell - chunk.corner()] = gid;
    chunk_bounds_ = unite(chunk_bounds_, chunk);
  }
}

Gid Cells::in_chunks(Point cell) const {
  const Point corner = chunk_corner_of(cell);
  const auto chunk = chunks_.find({corner.y, corner.x});
  return chunk == chunks_.end() ? 0 : chunk->second[cell - corner];
}

void Cells::for_each_block(const Visitor& visit) const {
  if (grid_.size().area() > 0) visit({}, grid_);
  for (const auto& [corner, chunk] : chunks_) visit({corner.second, corner.first}, chunk);
}

}  // namespace scanloom
