#include "scanloom/ops/palette/lookup_tables.hpp"

#include "scanloom/base/error.hpp"
#include "scanloom/base/limits.hpp"

namespace scanloom {
namespace {

/// The palette at its full length.
class TableEntries {
 public:
  TableEntries(const Palette& palette, const SlotSet& reserved)
      : colors_(palette.colors), usable_(usable_entries(palette, reserved)), nearest_(palette, usable_) {
    colors_.resize(limits::palette_colors);
  }

  [[nodiscard]] Rgba color(int index) const { return colors_[index]; }

  /// `own` wins over another entry of the same colour.
  [[nodiscard]] uint8_t nearest(Rgba color, int own) const {
    const uint8_t found = nearest_.find(color);
    return usable_[own] && colors_[own] == colors_[found] ? own : found;
  }

 private:
  static SlotSet usable_entries(const Palette& palette, const SlotSet& reserved) {
    SlotSet usable;
    for (int index = 0; index < palette.size(); ++index)
      usable[index] = !reserved[index] && palette.colors[index].a > 0;
    if (usable.none()) throw Error("every entry is transparent or reserved, so a table has none to choose");
    return usable;
  }

  std::vector<Rgba> colors_;
  SlotSet usable_;
  NearestEntry nearest_;
};

}  // namespace

Bytes shade_table(const Palette& palette, const SlotSet& reserved, int levels) {
  const TableEntries entries(palette, reserved);
  Bytes table;
  for (int level = 0; level < levels; ++level) {
    const auto lit = [&](int value) {
      return static_cast<uint8_t>((2 * value * level + levels - 1) / (2 * (levels - 1)));
    };
    for (int index = 0; index < limits::palette_colors; ++index) {
      const Rgba color = entries.color(index);
      table.push_back(color.a == 0 || reserved[index]
                          ? index
                          : entries.nearest({lit(color.r), lit(color.g), lit(color.b)}, index));
    }
  }
  return table;
}

Bytes blend_table(const Palette& palette, const SlotSet& reserved) {
  const TableEntries entries(palette, reserved);
  const auto mean = [](int a, int b) { return static_cast<uint8_t>((a + b + 1) / 2); };
  Bytes table;
  for (int row = 0; row < limits::palette_colors; ++row) {
    for (int column = 0; column < limits::palette_colors; ++column) {
      const Rgba a = entries.color(row);
      const Rgba b = entries.color(column);
      if (a.a == 0 || b.a == 0 || row == column) {
        table.push_back(a.a == 0 ? column : row);
      } else {
        table.push_back(
            entries.nearest({mean(a.r, b.r), mean(a.g, b.g), mean(a.b, b.b)}, std::min(row, column)));
      }
    }
  }
  return table;
}

}  // namespace scanloom
