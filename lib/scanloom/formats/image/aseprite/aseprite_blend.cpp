#include "scanloom/formats/image/aseprite/aseprite_blend.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace scanloom {
namespace {

/// a * 255 / b, rounded, and 255 at most.
int ase_ratio(int a, int b) {
  if (a == 0) return 0;
  return a >= b ? 255 : (a * 255 + b / 2) / b;
}

int ase_screen(int below, int above) {
  return below + above - ase_scaled(below, above);
}

int ase_hard_light(int below, int above) {
  return above < 128 ? ase_scaled(below, 2 * above) : ase_screen(below, 2 * above - 255);
}

/// As in W3C Compositing and Blending.
int ase_soft_light(int below, int above) {
  const double b = below / 255.0;
  const double s = above / 255.0;
  const double lifted = b <= 0.25 ? ((16 * b - 12) * b + 4) * b : std::sqrt(b);
  const double mixed = s <= 0.5 ? b - (1 - 2 * s) * b * (1 - b) : b + (2 * s - 1) * (lifted - b);
  return static_cast<int>(std::floor(mixed * 255 + 0.5));
}

int ase_mixed_channel(AseBlend mode, int below, int above) {
  using enum AseBlend;
  switch (mode) {
    case multiply:
      return ase_scaled(below, above);
    case screen:
      return ase_screen(below, above);
    case overlay:
      return ase_hard_light(/*below=*/above, /*above=*/below);
    case darken:
      return std::min(below, above);
    case lighten:
      return std::max(below, above);
    case color_dodge:
      return ase_ratio(below, 255 - above);
    case color_burn:
      return 255 - ase_ratio(255 - below, above);
    case hard_light:
      return ase_hard_light(below, above);
    case soft_light:
      return ase_soft_light(below, above);
    case difference:
      return std::abs(below - above);
    case exclusion:
      return below + above - 2 * ase_scaled(below, above);
    case addition:
      return std::min(below + above, 255);
    case subtract:
      return std::max(below - above, 0);
    case divide:
      return ase_ratio(below, above);
    default:
      return above;
  }
}

/// Red, green and blue from 0 to 1, for the modes that work on the whole colour.
struct AseUnitColor {
  std::array<double, 3> channels;

  explicit AseUnitColor(Rgba color) : channels{color.r / 255.0, color.g / 255.0, color.b / 255.0} {}

  [[nodiscard]] double luminosity() const {
    return 0.3 * channels[0] + 0.59 * channels[1] + 0.11 * channels[2];
  }
  [[nodiscard]] double saturation() const { return std::ranges::max(channels) - std::ranges::min(channels); }

  void set_saturation(double wanted) {
    const double least = std::ranges::min(channels);
    const double range = saturation();
    for (double& channel : channels) channel = range > 0 ? (channel - least) * wanted / range : 0;
  }

  /// Ranks the channels as Aseprite did, which gives one channel two ranks where some are equal.
  void set_saturation_by_rank(double wanted) {
    const auto [r, g, b] = channels;
    const size_t lower = g < b ? 1 : 2;
    const size_t higher = g > b ? 1 : 2;
    double& least = channels.at(r < channels.at(lower) ? 0 : lower);
    double& most = channels.at(r > channels.at(higher) ? 0 : higher);
    const bool red_or_blue = (r > g) != (g > b);
    double& middle = channels.at(!red_or_blue ? 1 : (r > g ? r > b : b > r) ? 2 : 0);
    const bool has_hue = most > least;
    middle = has_hue ? (middle - least) * wanted / (most - least) : 0;
    most = has_hue ? wanted : 0;
    least = 0;
  }

  /// What then lies outside 0 to 1 is drawn in towards the grey.
  void set_luminosity(double wanted) {
    const double shift = wanted - luminosity();
    for (double& channel : channels) channel += shift;
    const double grey = luminosity();
    const auto [least, most] = std::ranges::minmax(channels);
    for (double& channel : channels) {
      if (least < 0) channel = grey + (channel - grey) * grey / (grey - least);
      if (most > 1) channel = grey + (channel - grey) * (1 - grey) / (most - grey);
    }
  }
};

bool is_ase_color_mode(AseBlend mode) {
  return mode >= AseBlend::hue && mode <= AseBlend::luminosity;
}

/// The colour that the mode makes where both are opaque, with the alpha of `above`.
Rgba ase_mixed_color(Rgba below, Rgba above, AseInk ink) {
  const AseBlend mode = ink.mode;
  if (!is_ase_color_mode(mode)) {
    const auto mix = [&](int under, int over) {
      return static_cast<uint8_t>(ase_mixed_channel(mode, under, over));
    };
    return {mix(below.r, above.r), mix(below.g, above.g), mix(below.b, above.b), above.a};
  }
  const AseUnitColor under(below);
  const AseUnitColor over(above);
  AseUnitColor mixed = mode == AseBlend::hue || mode == AseBlend::color ? over : under;
  if (mode == AseBlend::hue || mode == AseBlend::saturation) {
    const double saturation = (mode == AseBlend::hue ? under : over).saturation();
    if (ink.old_saturation) {
      mixed.set_saturation_by_rank(saturation);
    } else {
      mixed.set_saturation(saturation);
    }
  }
  mixed.set_luminosity((mode == AseBlend::luminosity ? over : under).luminosity());
  const auto level = [](double channel) { return static_cast<uint8_t>(static_cast<int>(255 * channel)); };
  return {level(mixed.channels[0]), level(mixed.channels[1]), level(mixed.channels[2]), above.a};
}

/// The normal mode, which rounds towards the colour below.
Rgba ase_over(Rgba below, Rgba above, int opacity) {
  const int alpha = ase_scaled(above.a, opacity);
  if (below.a == 0) return above.with_alpha(alpha);
  const int total = alpha + below.a - ase_scaled(alpha, below.a);
  const auto mix = [&](int from, int to) { return static_cast<uint8_t>(from + (to - from) * alpha / total); };
  return {mix(below.r, above.r), mix(below.g, above.g), mix(below.b, above.b), static_cast<uint8_t>(total)};
}

/// From 0 for all of `from` to 255 for all of `to`. Both have one alpha.
Rgba ase_between(Rgba from, Rgba to, int share) {
  const auto mix = [&](int a, int b) { return static_cast<uint8_t>(a + ase_scaled(b - a, share)); };
  return {mix(from.r, to.r), mix(from.g, to.g), mix(from.b, to.b), from.a};
}

}  // namespace

int ase_scaled(int a, int b) {
  const int product = a * b + 128;
  return (product + (product >> 8)) >> 8;
}

AseBlend ase_grey_blend(AseBlend mode) {
  if (mode == AseBlend::addition) return AseBlend::exclusion;
  return is_ase_color_mode(mode) ? AseBlend::normal : mode;
}

Rgba ase_blend(Rgba below, Rgba above, AseInk ink) {
  const Rgba plain = ase_over(below, above, ink.opacity);
  if (ink.mode == AseBlend::normal || below.a == 0) return plain;
  // The mode counts as far as there is something below, and once more as far as both are there.
  const Rgba mixed = ase_over(below, ase_mixed_color(below, above, ink), ink.opacity);
  return ase_between(ase_between(plain, mixed, below.a), mixed,
                     ase_scaled(below.a, ase_scaled(above.a, ink.opacity)));
}

}  // namespace scanloom
