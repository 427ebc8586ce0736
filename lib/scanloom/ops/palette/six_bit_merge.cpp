#include "scanloom/ops/palette/six_bit_merge.hpp"

#include <fmt/format.h>

#include "scanloom/base/limits.hpp"
#include "scanloom/model/color_depth.hpp"
#include "scanloom/model/pixels.hpp"

namespace scanloom {

bool SixBitMergeFinder::gave_up() const {
  return distinct_ > limits::palette_colors;
}

void SixBitMergeFinder::add(std::span<const Rgba> colors) {
  for (const Rgba color : colors) {
    if (gave_up()) return;
    if (color.a != 255) continue;
    const uint32_t narrowed = color_word(at_depth(color, 6));
    size_t slot = narrowed * 0x9E3779B1 >> (32 - slot_bits);
    while (seen_[slot].a != 0 && color_word(at_depth(seen_[slot], 6)) != narrowed)
      slot = (slot + 1) % seen_.size();
    if (seen_[slot].a == 0) {
      seen_[slot] = color;
      ++distinct_;
    } else if (color_word(seen_[slot]) != color_word(color) && !merged_) {
      merged_ = {seen_[slot], color};
    }
  }
}

void SixBitMergeFinder::add(const Image& image) {
  std::vector<Rgba> row(image.width());
  for (int y = 0; y < image.height() && !gave_up(); ++y) {
    pixels_to_rgba(image.layout(), image.row(y), row);
    add(row);
  }
}

std::optional<std::string> SixBitMergeFinder::warning() const {
  if (gave_up() || !merged_) return std::nullopt;
  return fmt::format(
      "{} and {} merge into one colour at 6 bits; use an 8-bit palette (--pal-bits 8) to keep both",
      color_text(merged_->front()), color_text(merged_->back()));
}

std::optional<std::string> six_bit_merge(std::span<const Rgba> colors) {
  SixBitMergeFinder finder;
  finder.add(colors);
  return finder.warning();
}

std::optional<std::string> six_bit_merge(const ColorHistogram& histogram) {
  if (!histogram.is_exact()) return std::nullopt;
  std::vector<Rgba> colors;
  for (const ColorCount& entry : histogram.colors()) colors.push_back(entry.color);
  return six_bit_merge(colors);
}

}  // namespace scanloom
