#pragma once

// The one way in to every image writer.

#include <optional>
#include <string>
#include <vector>

#include "scanloom/base/diagnostics.hpp"
#include "scanloom/base/workers.hpp"
#include "scanloom/formats/image/png/png.hpp"
#include "scanloom/model/sprite.hpp"

namespace scanloom {

enum class OutputFormat {
  png,
  pcx,
  bmp,
  tga,
  gif,
  jpg,
  spr,
  rgb555,
  argb1555,
  rgb565,
  xrgb8888,
  argb8888,
  rgb888,
  mask,
  c
};

/// The enumerators' names in order, for Options::choice.
const std::vector<std::string_view>& output_format_names();
/// What its files end in, with the dot: `.png`, `.rgb565`, `.mask.png`, `.h`.
std::string_view output_extension(OutputFormat format);
/// The format that an extension, as file_extension gives it, stands for.
std::optional<OutputFormat> output_format_of(std::string_view extension);
/// Whether it takes indexed pictures only, as GIF and SPR do. SPR's transparent index must be 0 already.
bool needs_indices(OutputFormat format);
/// Whether one file can hold several frames.
bool holds_animation(OutputFormat format);

struct EncodeOptions {
  /// The picture's name, such as its file's stem: any text. A C header's identifiers are made from it.
  std::string name = "image";
  Compression compression = Compression::fast;
  /// Of a JPEG, from 1 to 100.
  int quality = 90;
};

/// Indexed stays indexed wherever the format can hold it. Transparency or depth that it cannot hold is a
/// warning, which names no file; a size that it cannot hold is an Error.
Bytes encode_image(const Image& image, OutputFormat format, const EncodeOptions& options,
                   Diagnostics& diagnostics, Workers& workers);

/// The same for frames with their timing. There is just one unless the format holds_animation.
Bytes encode_frames(const std::vector<Frame>& frames, OutputFormat format, const EncodeOptions& options,
                    Diagnostics& diagnostics, Workers& workers);

}  // namespace scanloom
