#pragma once

#include <optional>
#include <vector>

#include "scanloom/model/color.hpp"

namespace scanloom {

/// Up to 256 entries. Their order, duplicates and unused entries are data: games cycle and swap them.
struct Palette {
  /// Always at 8 bits. A transparent entry has alpha 0 and keeps its colour.
  std::vector<Rgba> colors;
  /// 6 when the colours were widened from a 6-bit file, and so are matched at 6 bits.
  int bits = 8;

  bool operator==(const Palette&) const = default;
  [[nodiscard]] int size() const { return static_cast<int>(colors.size()); }

  /// The first entry with alpha 0.
  [[nodiscard]] std::optional<int> transparent_index() const {
    for (int index = 0; index < size(); ++index) {
      if (colors[index].a == 0) return index;
    }
    return std::nullopt;
  }
};

/// Whether an index means the same colour in both, alpha aside. Entries past the shorter one's end must be
/// black, as in a file that pads its palette.
bool same_entries(const Palette& a, const Palette& b);

}  // namespace scanloom
