#pragma once

#include "scanloom/model/image.hpp"
#include "scanloom/model/sheet/template_reading.hpp"

namespace scanloom {

/// The enlargement at which a template of this size about fills a screen: from 2 to 12, or 1 for a vast one.
int preview_scale(Size template_size);

/// The template enlarged inside a margin, with each tile's number, extent and anchor, and a ring around each
/// faulty pixel: red for the error, orange for warnings. The result is 8-bit RGBA.
Image draw_template_preview(const Image& image, const TemplateReading& reading, int scale);

/// Around the enlarged template, for the marks at its edges.
constexpr int preview_margin = 20;

}  // namespace scanloom
