#pragma once

#include <optional>
#include <string>

#include "scanloom/formats/image/png/png.hpp"
#include "scanloom/jobs/options.hpp"
#include "scanloom/load/images.hpp"
#include "scanloom/render/map/map_view.hpp"

namespace scanloom {

constexpr double least_render_scale = 0.0001;
constexpr double most_render_scale = 4096;

/// The options of `render`.
struct RenderOptions {
  enum class Format { png, gif };

  std::optional<Format> format;
  Compression compression = Compression::fast;

  double scale = 1;
  std::optional<int> tile_size;
  std::optional<int> size;
  /// Takes the flags of tmxrasterizer that have nothing to do here.
  bool accepted = false;
  std::optional<Rect> region;
  bool fit = false;
  std::optional<Rgba> background;

  MapDrawOptions map_drawing;
  bool show_grid = false;

  int start = 0;
  std::optional<int> duration;
  std::optional<double> fps;
  bool series = false;
  bool filmstrip = false;

  /// As tmxrasterizer's `--frames`; 0 when not given.
  int frame_count = 0;

  ImageReadOptions reading;
  std::optional<int> frame;
  std::string animation;
  std::optional<int> frame_duration;

  void declare(Options& options);
  /// Takes the format from `-o` when that names a file, and throws when options do not go together.
  void validate(const std::string& output);

  [[nodiscard]] bool gif() const { return format == Format::gif; }
  /// Whether the output shows a stretch of time and not one instant.
  [[nodiscard]] bool animated() const { return gif() || numbered() || filmstrip; }
  /// Whether each frame is a file of its own.
  [[nodiscard]] bool numbered() const { return series || frame_count > 0; }
};

}  // namespace scanloom
