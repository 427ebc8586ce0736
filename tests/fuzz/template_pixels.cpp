// An input is a picture as text: a line for each row, and a character for each pixel.

#include <stdexcept>

#include "scanloom/base/error.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/ops/sheet/build_template.hpp"
#include "scanloom/ops/sheet/cut.hpp"
#include "scanloom/ops/sheet/read_template.hpp"
#include "scanloom/ops/sheet/tile_layout.hpp"
#include "scanloom/render/labels/template_preview.hpp"

namespace scanloom {
namespace {

/// As wide as the first line. A character is an index, and the last 32 entries are transparent.
Image picture_of_lines(const std::vector<std::string_view>& lines) {
  constexpr size_t most_side = 96;
  const Size size{static_cast<int>(std::clamp<size_t>(lines[0].size(), 1, most_side)),
                  static_cast<int>(std::min(lines.size(), most_side))};
  Image image({size, PixelKind::indexed});
  for (int index = 0; index < 256; ++index)
    image.palette().colors.push_back(
        {static_cast<uint8_t>(index), 0, 0, static_cast<uint8_t>(index < 224 ? 255 : 0)});
  for (int y = 0; y < size.h; ++y) std::ranges::copy(lines[y].substr(0, size.w), image.row(y).begin());
  return image;
}

bool is_same_tile(const Frame& a, const Frame& b) {
  if (a.anchor != b.anchor || a.image.size() != b.image.size()) return false;
  for (int y = 0; y < a.image.height(); ++y) {
    for (int x = 0; x < a.image.width(); ++x) {
      const Rgba before = a.image.color_at({x, y});
      const Rgba after = b.image.color_at({x, y});
      if (before != after && before.a + after.a > 0) return false;
    }
  }
  return true;
}

}  // namespace

void fuzz_template_pixels(ByteView bytes) {
  if (bytes.empty()) return;
  const Image image = picture_of_lines(split(as_text(bytes), '\n'));
  const TemplateReading reading = read_template(image);
  draw_template_preview(image, reading, 1);
  if (reading.error) throw Error(reading.error->message);

  const std::vector<Frame> tiles = cut_tiles(image, reading.sheet).frames;
  Workers alone;
  const Image rebuilt =
      collect_rows(*build_template(tiles, columns_without_spares(static_cast<int>(tiles.size()))), alone);
  const TemplateReading again = read_template(rebuilt);
  if (again.error || !again.warnings.empty() ||
      !std::ranges::equal(tiles, cut_tiles(rebuilt, again.sheet).frames, is_same_tile)) {
    throw std::logic_error("it reads back differently");
  }
}

}  // namespace scanloom
