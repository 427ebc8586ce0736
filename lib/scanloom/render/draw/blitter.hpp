#pragma once

#include <span>

#include "scanloom/render/draw/draw_item.hpp"

namespace scanloom {

/// Pixels to draw on, with straight alpha. Drawing is clipped to `area`.
struct Canvas {
  /// The pixel at the top-left of `area`.
  Rgba* pixels;
  /// In pixels, from one row to the next.
  size_t stride;
  Rect area;
  /// It takes Texture::indices instead of colours. Items are then untinted and at full opacity, and blend by
  /// `alpha` or `copy`.
  bool indexed = false;
};

void blit(const DrawItem& item, const Canvas& canvas);

/// Fills `out` with the item's tinted colours from `start` rightwards, all of which lie in its area.
void sample_item(const DrawItem& item, Point start, std::span<Rgba> out);

/// Whether the item only copies its opaque texture's colours.
bool is_plain_copy(const DrawItem& item);
/// Draws the part of such an item that lies in `area` straight into RGB rows, whose top-left is at `corner`.
void copy_as_rgb(const DrawItem& item, Rect area, Image& rows, Point corner);

}  // namespace scanloom
