#pragma once

// What `convert` and `pcx2spr` share: reading frames, putting them on a palette, and naming their files.

#include "scanloom/jobs/job.hpp"
#include "scanloom/load/images.hpp"
#include "scanloom/model/common_palette.hpp"
#include "scanloom/ops/palette/color_key.hpp"
#include "scanloom/ops/palette/remapper.hpp"
#include "scanloom/ops/palette/shared_palette.hpp"

namespace scanloom {

struct Conversion {
  std::string palette_path;
  std::optional<ColorKey> transparent;
  std::optional<Size> grid;
  RemapRules rules;
  ImageReadOptions read;
  /// `--palette` with `rules`, after load_palettes.
  std::optional<TargetPalette> target;

  void declare(Options& options);
  /// Loads `--palette` and `--source-palette`, and returns an item key that stands for them.
  std::string load_palettes(Loader& loader);

  /// An image's, atlas's or tileset's frames, with `--transparent` applied.
  [[nodiscard]] Sprite load(Loader& loader, const std::string& path) const;
  /// The rules for a palette that is made for the output, at a depth.
  [[nodiscard]] SharedPaletteRules own_palette_rules(int bits) const;
};

/// The frames of an image, atlas or tileset. A file without any is an Error.
Sprite load_some_frames(Loader& loader, const std::string& path, const ImageReadOptions& read);

/// The frames of the file at `path` with `--transparent`, if given, applied.
std::vector<Frame> with_key_applied(std::vector<Frame> frames, const std::optional<ColorKey>& key,
                                    const std::string& path, Diagnostics& diagnostics);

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
