#pragma once

#include <memory>
#include <vector>

#include "scanloom/base/diagnostics.hpp"
#include "scanloom/base/workers.hpp"
#include "scanloom/model/sprite.hpp"
#include "scanloom/ops/palette/remapper.hpp"

namespace scanloom {

/// The frames on the palette. One that has that palette already keeps its indices. Warns of translucent
/// pixels that are lost, of pixels whose only near entry is transparent, and of entries or 6-bit
/// colours that merge.
std::vector<Frame> remap_frames(std::vector<Frame> frames, const TargetPalette& target, Diagnostics& warnings,
                                Workers& workers);

/// Whether remapped_rows gives what remap_frames would, which it does when no row needs to know of another.
bool can_remap_in_bands(const ImageLayout& layout, const TargetPalette& target);
/// Maps the bands of `source` as they are asked for. Both arguments must outlive the result.
std::unique_ptr<RowSource> remapped_rows(RowSource& source, const TargetPalette& target);

/// Two entries of one colour that a picture uses both of. An artist keeps such apart to cycle or swap one.
struct TwinEntries {
  int first = 0;
  int second = 0;
  Rgba color;

  /// For when they merge.
  [[nodiscard]] std::string warning() const;
};
std::optional<TwinEntries> twin_entries(const Image& image);

/// When the picture has translucent pixels, says where the first is and what they `become`.
std::optional<std::string> translucency_warning(const Image& image, std::string_view become);

/// The frames as indexed pictures on one palette, as GIF takes them: exact when the colours fit, else
/// quantised. Pixels with alpha under 128 become index 0, which is then transparent, and the others opaque.
/// Frames that are all indexed already are returned as they are.
std::vector<Frame> index_frames(std::vector<Frame> frames, Workers& workers);

}  // namespace scanloom
