#include "scanloom/model/palette.hpp"

#include <algorithm>

namespace scanloom {

bool same_entries(const Palette& a, const Palette& b) {
  const auto entry = [](const Palette& palette, int index) {
    return index < palette.size() ? palette.colors[index].with_alpha(255) : Rgba{};
  };
  for (int index = 0; index < std::max(a.size(), b.size()); ++index) {
    if (entry(a, index) != entry(b, index)) return false;
  }
  return true;
}

}  // namespace scanloom
