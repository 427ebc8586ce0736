#pragma once

// What `convert` and `pcx2spr` share: reading frames, putting them on a palette, and naming their files.

#include "scanloom/commands/sprite_options.hpp"
#include "scanloom/jobs/job.hpp"
#include "scanloom/load/images.hpp"
#include "scanloom/model/common_palette.hpp"
#include "scanloom/ops/palette/color_key.hpp"
#include "scanloom/ops/palette/remapper.hpp"
#include "scanloom/ops/palette/shared_palette.hpp"

namespace scanloom {

/// All of an input's frames, which are put on a palette together, though each part has files of its own.
struct InputFrames {
  struct Part {
    Input input;
    size_t count = 0;
  };

  std::string path;
  std::vector<Frame> frames = {};
  std::vector<Part> parts = {};
  int plays = 0;

  /// Hands each part's frames over to `write`.
  void take_each(const std::function<void(const Input&, std::vector<Frame>)>& write);
};

struct Conversion {
  std::string palette_path;
  SpriteOptions sprites;
  std::optional<Size> grid;
  RemapRules rules;
  ImageReadOptions read;
  /// `--palette` with `rules`, after load_palettes.
  std::optional<TargetPalette> target;

  void declare(Options& options);
  /// Throws when `-o` names a file and there is more than one to write.
  void check_output(Files& files, const std::string& output, const std::vector<Input>& inputs) const;
  /// Loads `--palette`, `--source-palette` and `--recolor`, and returns an item key that stands for them.
  std::string load_palettes(Loader& loader);

  /// The frames of an image, atlas or tileset. A file without any is an Error.
  [[nodiscard]] InputFrames load(Loader& loader, const Input& input) const;
  /// The rules for a palette that is made for the output, at a depth.
  [[nodiscard]] SharedPaletteRules own_palette_rules(int bits) const;
};

/// Identifies a palette's entries, alpha and depth.
std::string palette_key(const Palette& palette);

/// The one file that an input becomes: `-o` itself, or the input's name under it with `extension`.
std::string single_path(const std::string& output, const Input& input, std::string_view extension);

/// Where each frame goes: to the input's own output when it is alone and no `series`, under its key when it
/// comes from an atlas and `-o` is a folder, and else into a numbered series. `-o`'s own extension goes
/// before `extension`.
std::vector<std::string> frame_paths(const std::string& output, const Input& input,
                                     const std::vector<Frame>& frames, std::string_view extension,
                                     bool series);

/// Lists the frames in the `--json` result when they have anchors or durations, which files may not hold.
/// `paths` has one entry for each frame, or one for all.
void report_frames(const Input& input, const std::vector<Frame>& frames,
                   const std::vector<std::string>& paths, Report& report);

}  // namespace scanloom
