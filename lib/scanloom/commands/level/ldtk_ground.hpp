#pragma once

#include "scanloom/load/ldtk.hpp"
#include "scanloom/ops/level/build_level.hpp"

namespace scanloom {

/// A level's ground as an IntGrid, which an LDtk project's rules give its tiles.
class RuledGround : public GroundArt {
 public:
  /// `path` is the project's, and `map_path` the output's. The level outlives it.
  RuledGround(Loader& loader, const Level& level, const std::string& path, std::string map_path);

  [[nodiscard]] TileMap lay(const LevelGround& ground, uint64_t seed, Diagnostics& warnings) const override;
  /// Writes the project with this as its only level.
  void save_project(const LevelLayout& layout, Diagnostics& warnings) const;

 private:
  [[nodiscard]] LdtkLevel ruled_level(const LevelGround& ground, Diagnostics& warnings) const;
  void choose_groups();

  Loader& loader_;
  const Level& level_;
  std::string path_;
  std::string map_path_;
  std::unique_ptr<LdtkSource> source_;
  const LdtkLayerDef* layer_ = nullptr;
  /// The uids of the optional groups.
  std::vector<int> groups_;
};

}  // namespace scanloom
