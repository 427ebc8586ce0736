#pragma once

#include "scanloom/model/image.hpp"
#include "scanloom/model/sheet/template_reading.hpp"
#include "scanloom/render/labels/preview_canvas.hpp"

namespace scanloom {

/// The template enlarged inside a margin, with each tile's number, extent and anchor, and a ring around each
/// faulty pixel: red for the error, orange for warnings. The result is 8-bit RGBA.
Image draw_template_preview(const Image& image, const TemplateReading& reading, int scale);

}  // namespace scanloom
