#include "scanloom/commands/common_options.hpp"

#include <fmt/format.h>

#include "scanloom/base/error.hpp"
#include "scanloom/base/text.hpp"

namespace scanloom {
namespace {

std::optional<int> palette_index_value(std::string_view text) {
  text = trim(text);
  const int64_t value = text.size() <= 3 ? parse_integer(text).value_or(-1) : -1;
  if (value < 0 || value > 255) return std::nullopt;
  return static_cast<int>(value);
}

SlotSet slot_ranges_value(const std::string& text) {
  SlotSet slots;
  for (const std::string_view range : split(text, ',')) {
    const std::vector<std::string_view> ends = split(range, '-');
    const std::optional<int> first = palette_index_value(ends.front());
    const std::optional<int> last = palette_index_value(ends.back());
    if (ends.size() > 2 || !first || !last || *first > *last) {
      throw Error(fmt::format(
          "expected indices and rising ranges within 0-255, such as 0,240-255, found \"{}\"", range));
    }
    for (int slot = *first; slot <= *last; ++slot) slots.set(slot);
  }
  return slots;
}

ColorKey transparent_key_value(const std::string& text) {
  if (const std::optional<int> index = palette_index_value(text)) return *index;
  if (const std::optional<Rgba> color = parse_color(text)) return *color;
  throw Error(fmt::format("expected an index from 0 to 255 or a colour such as #ff00ff, found \"{}\"", text));
}

AnchorOption parse_anchor_option(const std::string& value, bool may_be_none) {
  if (may_be_none && equal_ignoring_case(value, "none")) return {AnchorOption::Kind::none};
  if (equal_ignoring_case(value, "center")) return {AnchorOption::Kind::center};
  if (equal_ignoring_case(value, "bottom")) return {AnchorOption::Kind::bottom};
  if (value.find(',') != std::string::npos) return {AnchorOption::Kind::pixel, Options::point_value(value)};
  throw Error(fmt::format("expected X,Y in pixels, {}, found \"{}\"",
                          may_be_none ? "center, bottom or none" : "center or bottom", value));
}

}  // namespace

void declare_pal_bits(Options& options, int& target) {
  options.add_choice("pal-bits", {"6", "8"},
                     "Bits a channel in raw .pal files (default 6, as the VGA takes them)",
                     [&target](size_t index) { target = index == 0 ? 6 : 8; });
  options.only_for(Need::raw_palette, "no raw palette is read or written");
}

void declare_spr_palette(Options& options, ImageReadOptions& target, std::string_view help) {
  options.input_path("palette", "FILE", target.source_palette, help);
  options.only_for(Need::spr_palette,
                   "it colours SPR files and none is read; `scanloom convert` maps pictures onto a palette");
  target.palette_advice = "name one with --palette";
  declare_pal_bits(options, target.pal_bits);
}

void declare_source_palette(Options& options, ImageReadOptions& target, std::string_view help) {
  options.input_path("source-palette", "FILE", target.source_palette, help);
  options.only_for(Need::spr_palette, "it colours SPR files and none is read");
  target.palette_advice = "name one with --source-palette";
}

void declare_reserve(Options& options, SlotSet& target) {
  options.add("reserve", Option::Type::text, "RANGES", "Palette slots to leave out of use, such as 0,240-255")
      .set = [&target](const std::string& value) { target = slot_ranges_value(value); };
}

void declare_transparent(Options& options, std::optional<ColorKey>& target) {
  options.add("transparent", Option::Type::text, "INDEX|COLOR", "The index or colour that is transparent")
      .set = [&target](const std::string& value) { target = transparent_key_value(value); };
  options.only_for(Need::color_key, "no input has a pixel of that colour");
}

void AnchorOption::declare(Options& options, bool may_be_none) {
  options
      .add("anchor", Option::Type::tuple, may_be_none ? "X,Y|center|bottom|none" : "X,Y|center|bottom",
           "Every frame's anchor (default: its own, or 0,0)")
      .set = [this, may_be_none](const std::string& value) {
    *this = parse_anchor_option(value, may_be_none);
  };
}

std::optional<Point> AnchorOption::for_size(Size size) const {
  if (kind == Kind::own || kind == Kind::none) return std::nullopt;
  if (kind == Kind::pixel) return pixel;
  return Point{size.w / 2, kind == Kind::center ? size.h / 2 : size.h};
}

}  // namespace scanloom
