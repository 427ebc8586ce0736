#pragma once

#include <optional>

#include "scanloom/jobs/options.hpp"
#include "scanloom/load/frames.hpp"
#include "scanloom/ops/palette/color_key.hpp"
#include "scanloom/ops/palette/recolor.hpp"
#include "scanloom/workspace/files.hpp"

namespace scanloom {

/// What `convert`, `pcx2spr` and `atlas` take from an input: its layers, its slices and its colours.
class SpriteOptions {
 public:
  std::optional<ColorKey> transparent;

  void declare(Options& options);
  /// Loads `--recolor`, and returns an item key that stands for it.
  std::string prepare(Loader& loader, int pal_bits);

  /// The sprites of an image, atlas or tileset, with `--transparent` and then `--recolor` applied. Safe from
  /// any thread.
  [[nodiscard]] std::vector<SpritePart> load(Loader& loader, const std::string& path,
                                             ImageReadOptions read) const;

  [[nodiscard]] bool splits() const { return parts_.splits(); }
  /// Whether a flat picture comes out of load() as it went in.
  [[nodiscard]] bool is_plain() const {
    return !transparent && recolor_path_.empty() && layers_.only.empty() && parts_.slice_names.empty();
  }

 private:
  LayerChoice layers_;
  PartChoice parts_;
  std::string recolor_path_;
  std::optional<Recoloring> recoloring_;
};

/// The frames of the file at `path` with `--transparent`, if given, applied.
std::vector<Frame> with_key_applied(std::vector<Frame> frames, const std::optional<ColorKey>& key,
                                    const std::string& path, Diagnostics& diagnostics);

/// The input that a part stands for: `hero/hat.aseprite` for the part `hat` of `hero.aseprite`.
Input part_input(const Input& file, const SpritePart& part);

}  // namespace scanloom
