#include "scanloom/formats/sample_rows.hpp"

#include "scanloom/model/pixels.hpp"

namespace scanloom {
namespace {

Bytes samples_in_order(std::span<const Rgba> colors, std::string_view order) {
  Bytes samples(colors.size() * order.size());
  const auto* channels = reinterpret_cast<const uint8_t*>(colors.data());
  for (size_t place = 0; place < order.size(); ++place) {
    const size_t channel = std::string_view("rgba").find(order[place]);
    if (channel == std::string_view::npos) continue;
    for (size_t i = 0; i < colors.size(); ++i) samples[i * order.size() + place] = channels[4 * i + channel];
  }
  return samples;
}

}  // namespace

Bytes row_samples(const Image& image, int y, std::string_view order) {
  const ByteView row = image.row(y);
  if (order == "i") return {row.begin(), row.end()};
  std::vector<Rgba> colors(image.width());
  pixels_to_rgba(image.layout(), row, colors);
  return samples_in_order(colors, order);
}

Bytes palette_samples(const Palette& palette, int count, std::string_view order) {
  std::vector<Rgba> colors = palette.colors;
  colors.resize(count);
  return samples_in_order(colors, order);
}

}  // namespace scanloom
