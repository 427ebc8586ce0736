#pragma once

#include <map>

#include "scanloom/model/image.hpp"

namespace scanloom {

/// Team colours: a table of colours to replace, or a palette for indexed art to take by index.
class Recoloring {
 public:
  explicit Recoloring(Palette palette) : palette_(std::move(palette)) {}
  /// From a picture of two rows: each colour above becomes the one below it. Transparent columns are passed
  /// over, and a colour that is there twice is an Error.
  explicit Recoloring(const Image& table);

  /// Indices stay as they are, and so does what is transparent. Returns whether the picture has anything that
  /// the table names. Art that does not suit a palette is an Error.
  bool apply(Image& image) const;

 private:
  struct Swap {
    Rgba from;
    Rgba to;
    int column = 0;
  };

  bool replace(Rgba& color) const;
  void give_palette(Image& image) const;

  Palette palette_;
  /// By the opaque colour that is replaced.
  std::map<uint32_t, Swap> swaps_;
};

}  // namespace scanloom
