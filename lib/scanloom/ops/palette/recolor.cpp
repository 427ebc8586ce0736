#include "scanloom/ops/palette/recolor.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scanloom/base/error.hpp"
#include "scanloom/model/common_palette.hpp"
#include "scanloom/model/json_values.hpp"

namespace scanloom {

Recoloring::Recoloring(const Image& table) {
  for (int x = 0; x < table.width(); ++x) {
    const Rgba from = table.color_at({x, 0});
    if (from.a == 0) continue;
    const auto [held, fresh] =
        swaps_.try_emplace(from.with_alpha(255).packed(), Swap{from, table.color_at({x, 1}), x});
    if (fresh) continue;
    throw Error(fmt::format("{} is in the top row twice, in columns {} and {}",
                            color_text(from.with_alpha(255)), held->second.column, x))
        .hint("give each colour one column, and leave spare ones transparent");
  }
  if (swaps_.empty()) throw Error("the top row is transparent, so there is no colour to replace");
}

bool Recoloring::replace(Rgba& color) const {
  const auto found = color.a == 0 ? swaps_.end() : swaps_.find(color.with_alpha(255).packed());
  if (found == swaps_.end()) return false;
  const Swap& swap = found->second;
  color = swap.to.with_alpha(std::min(255, color.a * swap.to.a / swap.from.a));
  return true;
}

void Recoloring::give_palette(Image& image) const {
  if (!image.indexed()) {
    throw Error("it is not indexed, so it cannot take the entries of a palette")
        .hint("give --recolor a picture of two rows: the old colours above the new");
  }
  const std::bitset<256> used = indices_in_use(image);
  Palette& own = image.palette();
  for (int index = 0; index < own.size(); ++index) {
    Rgba& entry = own.colors[index];
    if (index < palette_.size()) {
      entry = palette_.colors[index].with_alpha(entry.a);
    } else if (used[index] && entry.a > 0) {
      throw Error(fmt::format("it uses index {}, and the palette of --recolor ends at {}", index,
                              palette_.size() - 1))
          .hint("give a palette as long as the art's own");
    }
  }
  own.bits = std::max(own.bits, palette_.bits);
}

bool Recoloring::apply(Image& image) const {
  if (swaps_.empty()) {
    give_palette(image);
    return true;
  }
  bool found = false;
  if (image.indexed()) {
    const std::bitset<256> used = indices_in_use(image);
    for (int index = 0; index < image.palette().size(); ++index)
      found |= replace(image.palette().colors[index]) && used[index];
    image.palette().bits = 8;
    return found;
  }
  if (image.depth() == 16)
    throw Error("it has 16 bits a sample, and --recolor takes 8").hint("save it with 8");
  Image colors = to_rgba(image);
  for (int y = 0; y < colors.height(); ++y) {
    for (Rgba& color : colors.rgba_row(y)) found |= replace(color);
  }
  image = std::move(colors);
  return found;
}

}  // namespace scanloom
