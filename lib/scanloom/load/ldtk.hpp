#pragma once

#include "scanloom/formats/map/ldtk/ldtk_writer.hpp"
#include "scanloom/load/images.hpp"
#include "scanloom/ops/ldtk/level_map.hpp"

namespace scanloom {

/// An LDtk project with the files that it refers to. Errors name the file, the level and the layer.
class LdtkSource {
 public:
  /// `document` is the content of `path`.
  LdtkSource(Loader& loader, std::string path, Json document, ImageReadOptions reading = {});
  LdtkSource(const LdtkSource&) = delete;
  LdtkSource& operator=(const LdtkSource&) = delete;

  [[nodiscard]] const LdtkProject& project() const { return project_; }
  /// The positions of the levels that a name stands for: a level's, `WORLD/LEVEL`, or a world's. All when it
  /// is empty.
  [[nodiscard]] std::vector<size_t> levels_named(const std::string& name) const;

  LdtkLevel level(size_t position);
  void run_rules(LdtkLevel& level);
  TileMap map_of(LdtkLevel level, bool icons = false);

  /// Gives a level's record the auto tiles of `level`, for save().
  void store_tiles(size_t position, const LdtkLevel& level);
  /// Makes this the only level, for save().
  void replace_levels(const LdtkLevel& level, const std::vector<NewEntity>& entities, Diagnostics& warnings);
  /// Writes the project with its paths rebased, and the levels that have files of their own in a folder named
  /// after it. Nothing can be asked of the source afterwards.
  void save(const std::string& path);

 private:
  Json& record(size_t position);
  ImageReference picture(std::string_view what, const std::string& reference);

  Loader& loader_;
  std::string path_;
  ImageReadOptions reading_;
  Json document_;
  LdtkProject project_;
  LevelMapper mapper_;
  /// In `document_`, by level.
  std::vector<Json*> records_;
  /// The paths and the content of the levels' own files, once read.
  std::map<size_t, std::pair<std::string, Json>> level_files_;
};

}  // namespace scanloom
