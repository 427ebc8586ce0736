// Taylor series after range reduction. Only operations that IEEE 754 rounds exactly are used: + - * /, sqrt,
// floor and fmod. The build never fuses them (-ffp-contract=off).

#include "scanloom/base/trigonometry.hpp"

#include <cmath>
#include <numbers>

namespace scanloom {
namespace {

constexpr double radians_per_degree = std::numbers::pi / 180;

/// 1 - x^2/(n (n+1)) (1 - x^2/((n+2) (n+3)) (...)): cos x for n = 1, and (sin x) / x for n = 2.
double alternating_factorial_series(double x, int n) {
  double sum = 1;
  for (int k = n + 16; k >= n; k -= 2) sum = 1 - sum * (x * x) / (k * (k + 1));
  return sum;
}

double sine_after_quarter_turns(double degrees, int quarter_turns) {
  const double wrapped = wrap_degrees(degrees);
  const double nearest = std::floor(wrapped / 90 + 0.5);
  const double x = (wrapped - 90 * nearest) * radians_per_degree;
  const int quadrant = (static_cast<int>(nearest) + quarter_turns + 4) % 4;
  const double value =
      quadrant % 2 == 0 ? x * alternating_factorial_series(x, 2) : alternating_factorial_series(x, 1);
  return quadrant < 2 ? value : 0 - value;
}

/// For a slope from 0 to 1. Halving the angle three times makes the series short.
double gentle_slope_degrees(double slope) {
  if (slope == 1) return 45;
  for (int halving = 0; halving < 3; ++halving) slope /= 1 + std::sqrt(1 + slope * slope);
  double sum = 0;
  for (int k = 17; k >= 1; k -= 2) sum = 1.0 / k - sum * (slope * slope);
  return 8 * slope * sum / radians_per_degree;
}

}  // namespace

double sin_degrees(double degrees) {
  return sine_after_quarter_turns(degrees, 0);
}

double cos_degrees(double degrees) {
  return sine_after_quarter_turns(degrees, 1);
}

double tan_degrees(double degrees) {
  return sin_degrees(degrees) / cos_degrees(degrees);
}

double atan2_degrees(double y, double x) {
  if (x == 0 && y == 0) return 0;
  const double across = std::abs(x);
  const double down = std::abs(y);
  const double acute =
      down <= across ? gentle_slope_degrees(down / across) : 90 - gentle_slope_degrees(across / down);
  const double angle = x < 0 ? 180 - acute : acute;
  return y < 0 ? -angle : angle;
}

double wrap_degrees(double degrees) {
  const double rest = std::fmod(degrees, 360);
  if (rest >= 180) return rest - 360;
  return rest < -180 ? rest + 360 : rest;
}

}  // namespace scanloom
