#pragma once

// One line of text in a small pixel font, for labels. Everything is drawn on 8-bit RGBA, replaces the pixels
// under it, and is clipped to the picture, so a band can be drawn by moving the corner.

#include <string_view>

#include "scanloom/model/image.hpp"

namespace scanloom {

/// Capitals and digits take the top 7 rows, and descenders the rest.
constexpr int text_height = 9;

/// The font has printable ASCII; any other character of UTF-8 `text` is drawn as a box.
Size text_size(std::string_view text);

void draw_text(Image& target, Point corner, std::string_view text, Rgba color);
/// Text inside a one-pixel outline, which is legible on any art. The outline lies outside text_size().
void draw_outlined_text(Image& target, Point corner, std::string_view text, Rgba color = {255, 255, 255},
                        Rgba outline = {0, 0, 0});

}  // namespace scanloom
