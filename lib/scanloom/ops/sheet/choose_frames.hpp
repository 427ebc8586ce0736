#pragma once

// Picks a clip's frames from sprites or from a map's tileset, as a scene or a command line asks.

#include <map>

#include "scanloom/model/map/tileset.hpp"
#include "scanloom/model/scene/clip.hpp"
#include "scanloom/model/sprite.hpp"

namespace scanloom {

/// The frames of a clip's files one after another, with the names by which a scene may choose among them.
struct FramePool {
  std::vector<ClipFrame> frames;
  std::map<std::string_view, size_t> position_of_name;
  std::vector<Tag> tags;
  /// Whether its first file is an atlas or a tileset, and no image.
  bool sheet = false;
  /// As Sprite::plays, when it has one file.
  int plays = 0;
};

void add_to_pool(const std::shared_ptr<const Sprite>& sprite, const std::string& path, FramePool& pool);
std::vector<ClipFrame> chosen_frames(const FramePool& pool, const ClipSource& source);
/// Chooses by id. One animated tile gives its frames.
std::vector<ClipFrame> chosen_tiles(const Tileset& tileset, const ClipSource& source);
/// `durations` has one for each frame, one for all, or none to keep the frames' own.
Clip timed_clip(std::vector<ClipFrame> frames, const std::vector<int>& durations);

}  // namespace scanloom
