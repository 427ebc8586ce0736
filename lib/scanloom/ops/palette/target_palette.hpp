#pragma once

#include <array>
#include <mutex>
#include <optional>

#include "scanloom/ops/palette/palette_mapper.hpp"

namespace scanloom {

/// A palette and the rules for mapping onto it. A mapper gets quicker as it meets colours, so the files of a
/// batch share one of these, from any thread.
class TargetPalette {
 public:
  TargetPalette(Palette palette, const MappingRules& rules) : palette_(std::move(palette)), rules_(rules) {}

  [[nodiscard]] const Palette& palette() const { return palette_; }
  [[nodiscard]] const MappingRules& rules() const { return rules_; }

  [[nodiscard]] const PaletteMapper& mapper(bool input_has_transparency) const {
    const std::lock_guard lock(mutex_);
    std::optional<PaletteMapper>& made = mappers_[input_has_transparency ? 1 : 0];
    return made ? *made : made.emplace(palette_, rules_, input_has_transparency);
  }

 private:
  Palette palette_;
  MappingRules rules_;
  mutable std::mutex mutex_;
  mutable std::array<std::optional<PaletteMapper>, 2> mappers_;
};

}  // namespace scanloom
