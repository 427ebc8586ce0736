#pragma once

#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "scanloom/model/image.hpp"

namespace scanloom {

struct Frame {
  Image image;
  /// In milliseconds; 0 when the source gives none.
  int duration = 0;
  /// The pixel that stands on the sprite's position, from the image's top-left.
  std::optional<Point> anchor = {};
  /// Its key, when it came from an atlas.
  std::string name = {};
};

/// A named animation.
struct Tag {
  std::string name;
  /// Positions among the sprite's frames, in playing order.
  std::vector<int> frames;
  /// How many times it plays, as Aseprite counts them; 0 is for ever.
  int repeat = 0;
  /// It goes there and back, and each way counts as a repeat. `frames` has the ways written out.
  bool ping_pong = false;

  template <size_t Index>
  auto& get() {
    return std::get<Index>(std::tie(name, frames));
  }
  template <size_t Index>
  [[nodiscard]] const auto& get() const {
    return std::get<Index>(std::tie(name, frames));
  }
};

/// Where a slice is, from one frame until the next key.
struct SliceKey {
  int frame = 0;
  /// Empty while the slice is hidden.
  Rect bounds = {};
  /// The part of a nine-patch that stretches, from the corner of `bounds`. Empty for other slices.
  Rect center = {};
  /// From the corner of `bounds`.
  std::optional<Point> pivot = {};

  bool operator==(const SliceKey&) const = default;
};

/// A named rectangle of a sprite, such as a hit box or a button.
struct Slice {
  std::string name;
  /// By rising frame. The slice is hidden before the first.
  std::vector<SliceKey> keys;

  bool operator==(const Slice&) const = default;
};

/// What any image file, atlas or tileset holds: one frame or more, which may differ in size.
struct Sprite {
  std::vector<Frame> frames;
  std::vector<Tag> tags = {};
  /// How many times a GIF plays; 0 is for ever.
  int plays = 0;
  std::vector<Slice> slices = {};

  template <size_t Index>
  auto& get() {
    return std::get<Index>(std::tie(frames, tags));
  }
  template <size_t Index>
  [[nodiscard]] const auto& get() const {
    return std::get<Index>(std::tie(frames, tags));
  }
};

}  // namespace scanloom

// A structured binding takes the first two members, however many follow: `auto [frames, tags]` and `auto
// [name, frames]`.
template <>
struct std::tuple_size<scanloom::Sprite> : std::integral_constant<size_t, 2> {};
template <size_t Index>
struct std::tuple_element<Index, scanloom::Sprite>
    : std::tuple_element<Index, std::tuple<std::vector<scanloom::Frame>, std::vector<scanloom::Tag>>> {};
template <>
struct std::tuple_size<scanloom::Tag> : std::integral_constant<size_t, 2> {};
template <size_t Index>
struct std::tuple_element<Index, scanloom::Tag>
    : std::tuple_element<Index, std::tuple<std::string, std::vector<int>>> {};
