#pragma once

namespace scanloom {

struct Vector3 {
  double x = 0;
  double y = 0;
  double z = 0;

  bool operator==(const Vector3&) const = default;
  constexpr Vector3 operator+(Vector3 other) const { return {x + other.x, y + other.y, z + other.z}; }
  constexpr Vector3 operator-(Vector3 other) const { return {x - other.x, y - other.y, z - other.z}; }
  constexpr Vector3 operator*(double factor) const { return {x * factor, y * factor, z * factor}; }
  /// x, y or z for 0, 1 or 2.
  constexpr double operator[](int axis) const { return axis == 0 ? x : (axis == 1 ? y : z); }
  [[nodiscard]] constexpr double dot(Vector3 other) const { return x * other.x + y * other.y + z * other.z; }
};

}  // namespace scanloom
