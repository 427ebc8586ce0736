#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "scanloom/base/error.hpp"
#include "scanloom/base/random.hpp"
#include "scanloom/model/rows.hpp"

namespace scanloom {

constexpr Rgba test_red{255, 0, 0};
constexpr Rgba test_green{0, 255, 0};
constexpr Rgba test_blue{0, 0, 255};

/// An RGBA image with every pixel written out.
inline Image rgba_image(Size size, const std::vector<Rgba>& colors) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(colors.data());
  return {{size, PixelKind::rgba}, Bytes(bytes, bytes + 4 * colors.size())};
}

inline Image indexed_image(Size size, Bytes indices, std::vector<Rgba> colors) {
  return {{size, PixelKind::indexed, 8, {std::move(colors)}}, std::move(indices)};
}

/// Seeded noise; an indexed one gets 256 opaque colours.
inline Image noise_image(Size size, PixelKind kind, uint64_t seed, int depth = 8) {
  Random random(seed);
  const auto byte = [&] { return static_cast<uint8_t>(random.next()); };
  Image image({size, kind, depth});
  for (uint8_t& sample : image.bytes()) sample = byte();
  while (image.indexed() && image.palette().size() < 256)
    image.palette().colors.push_back({byte(), byte(), byte()});
  return image;
}

inline Image whole(RowSource& rows) {
  Workers alone;
  return collect_rows(rows, alone);
}

/// Succeeds when `work` throws an Error whose text holds `words`.
template <typename Work>
testing::AssertionResult fails_with(std::string_view words, Work&& work) {
  try {
    work();
  } catch (const Error& error) {
    if (std::string_view(error.what()).find(words) != std::string_view::npos)
      return testing::AssertionSuccess();
    return testing::AssertionFailure() << "the error was: " << error.what();
  }
  return testing::AssertionFailure() << "no error";
}

inline void PrintTo(const Rgba& color, std::ostream* out) {
  *out << color_text(color);
}

inline void PrintTo(const Point& p, std::ostream* out) {
  *out << p.x << ',' << p.y;
}

inline void PrintTo(const Rect& r, std::ostream* out) {
  *out << r.x << ',' << r.y << ' ' << r.w << 'x' << r.h;
}

}  // namespace scanloom
