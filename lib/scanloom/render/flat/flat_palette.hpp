#pragma once

// Whether a flat scene is drawn with indices, and on what palette.

#include <optional>
#include <string>

#include "scanloom/render/flat/flat_stage.hpp"

namespace scanloom {

class FlatPalette {
 public:
  /// Cycles in a scene that cannot be indexed, and indices that the palette lacks, are Errors.
  explicit FlatPalette(const FlatStage& stage);

  /// What the scene is drawn on at `time`, when its background is or is not `covered`.
  [[nodiscard]] Backdrop backdrop_at(int64_t time, bool covered) const;
  [[nodiscard]] Timeline timeline() const;

 private:
  std::vector<PaletteCycle> cycles_;
  Rgba background_;
  /// That of all the parts, when they have one.
  std::optional<Palette> shared_;
  /// The entry of `shared_` that is, or can be turned into, the background.
  std::optional<int> background_index_;
};

}  // namespace scanloom
