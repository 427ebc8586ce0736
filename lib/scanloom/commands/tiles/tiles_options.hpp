#pragma once

#include "scanloom/commands/common_options.hpp"
#include "scanloom/ops/console/sub_palettes.hpp"

namespace scanloom {

/// The options of `tiles`.
struct TilesOptions {
  enum class Format : uint8_t { bin, c, assembly };

  /// Without one, the art is a mock-up for Tiled, cut into tiles of `tile`.
  const ConsoleSystem* system = nullptr;
  std::optional<Size> tile;
  std::optional<int> bpp;
  std::optional<int> palettes;
  std::optional<int> max_tiles;
  std::string palette_path;
  std::optional<Rgba> backdrop;
  std::string master_path;
  bool keep_duplicates = false;
  bool no_flip = false;
  std::optional<int> tile_base;
  std::optional<int> palette_base;
  bool screenblocks = false;
  std::string shared;
  std::optional<Size> sprites;
  bool reduce = false;
  std::optional<Dither> dither;
  std::optional<Format> format;
  std::optional<Assembler> assembler;
  std::string preview;
  Compression compression = Compression::fast;

  // What is taken from an input.
  ImageReadOptions reading;
  std::optional<ColorKey> transparent;
  std::optional<Rect> region;
  std::string level;
  std::vector<std::string> shown_layers;
  std::vector<std::string> hidden_layers;
  std::optional<Size> grid;
  AnchorOption anchor;

  void declare(Options& options);
  /// Throws when options do not go together.
  void validate(const std::string& output) const;
  [[nodiscard]] bool writes_source() const { return format.value_or(Format::bin) != Format::bin; }
  /// For a system. Loads `--palette` and `--master`.
  [[nodiscard]] FitRules load_rules(Loader& loader) const;
};

}  // namespace scanloom
