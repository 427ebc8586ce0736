#pragma once

// Trigonometry in degrees that gives the same bits on every machine, which the C library's does not.
// Results are within a few units of the last place, and exact on the axes.

namespace scanloom {

double sin_degrees(double degrees);
double cos_degrees(double degrees);
double tan_degrees(double degrees);
/// The direction of (x, y), above -180 and up to 180; 0 for (0, 0).
double atan2_degrees(double y, double x);
/// The same direction in [-180, 180).
double wrap_degrees(double degrees);

}  // namespace scanloom
