#include "scanloom/ops/console/narrow.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <unordered_map>

#include "scanloom/base/text.hpp"
#include "scanloom/model/color_depth.hpp"

namespace scanloom {
namespace {

constexpr int game_boy_shades = 4;

/// By Rgba::packed.
using ShadeTable = std::map<uint32_t, ColorCode>;

struct SeenColor {
  Rgba color;
  BlockArt::Place place;
};

bool is_grey(Rgba color) {
  return color.r == color.g && color.g == color.b;
}

/// Each colour's own shade, moved as far as is needed to keep them apart. Empty for more than four.
ShadeTable shades_in_order(std::vector<Rgba> colors, const ConsoleTarget& target) {
  for (Rgba& color : colors) color.a = 255;
  std::ranges::sort(colors, std::greater(),
                    [](Rgba color) { return std::pair(brightness(color), color.packed()); });
  colors.erase(std::unique(colors.begin(), colors.end()), colors.end());
  ShadeTable table;
  const int count = static_cast<int>(colors.size());
  for (int i = 0, least = 0; i < count && count <= game_boy_shades; ++i) {
    const int shade = std::clamp<int>(target.code_of(colors[i]), least, game_boy_shades - count + i);
    table[colors[i].packed()] = static_cast<ColorCode>(shade);
    least = shade + 1;
  }
  return table;
}

/// In the order first met, and no more than tell that there are too many for a table of shades.
std::vector<SeenColor> first_visible_colors(const BlockArt& art, bool& all_grey) {
  std::vector<SeenColor> seen;
  for (uint32_t block = 0; block < art.blocks.size(); ++block) {
    const std::vector<Rgba> colors = art.colors(block);
    for (size_t at = 0; at < colors.size(); ++at) {
      const Rgba color = colors[at].with_alpha(255);
      if (colors[at].a < 128) continue;
      all_grey = all_grey && is_grey(color);
      if (seen.size() <= game_boy_shades && std::ranges::count(seen, color, &SeenColor::color) == 0)
        seen.push_back({color, art.place_of(block, at)});
    }
  }
  return seen;
}

Misfit more_colors_than_shades(const BlockArt& art, const std::vector<SeenColor>& seen) {
  std::vector<std::string> before;
  for (const SeenColor& one : std::span(seen).first(game_boy_shades)) before.push_back(color_text(one.color));
  Misfit misfit{art.error(seen.back().place,
                          fmt::format("{} is a fifth colour, after {}, and the Game Boy has 4 shades",
                                      color_text(seen.back().color), join(before, ", ")))
                    .hint("redraw it, or let --reduce choose the shades")};
  const auto is_extra = [&](Rgba color) {
    return color.a >= 128 && std::ranges::count(std::span(seen).first(game_boy_shades), color.with_alpha(255),
                                                &SeenColor::color) == 0;
  };
  for (uint32_t block = 0; block < art.blocks.size(); ++block) {
    if (std::ranges::any_of(art.colors(block), is_extra)) misfit.blocks.push_back(block);
  }
  return misfit;
}

/// Empty when the art is to be narrowed by shifting.
ShadeTable shades_of_art(const BlockArt& art, const ConsoleTarget& target, const ShadeTable& of_given,
                         CodedBlocks& coded) {
  bool all_grey = true;
  const std::vector<SeenColor> seen = first_visible_colors(art, all_grey);
  if (std::ranges::all_of(seen, [&](const SeenColor& one) { return of_given.contains(one.color.packed()); }))
    return of_given;
  if (seen.size() > game_boy_shades && !all_grey) coded.misfit = more_colors_than_shades(art, seen);
  std::vector<Rgba> colors(seen.size());
  std::ranges::transform(seen, colors.begin(), &SeenColor::color);
  ShadeTable table = shades_in_order(colors, target);
  for (const SeenColor& one : seen) {
    if (seen.size() >= game_boy_shades || table.at(one.color.packed()) == target.code_of(one.color)) continue;
    coded.warnings.emplace_back(
        art.error(one.place, fmt::format("{} became shade {}, only to keep it apart from another colour",
                                         color_text(one.color), table.at(one.color.packed())))
            .hint("give all four colours with --palette, so that every picture agrees")
            .what());
    break;
  }
  return table;
}

/// Gives codes, and remembers what is lost on the way.
class Narrower {
 public:
  Narrower(const BlockArt& art, const ConsoleTarget& target, ShadeTable shades)
      : art_(art), target_(target), shades_(std::move(shades)) {}

  ColorCode code(Rgba color, uint32_t block, size_t position) {
    if (color.a < 128) return clear_code;
    color.a = 255;
    const ColorCode found = look_up(color);
    const auto [first, is_new] = first_with_code_.try_emplace(found, color);
    if (first->second != color && merged_.size() <= most_named &&
        std::ranges::count(merged_, color, &SeenColor::color) == 0)
      merged_.push_back({color, art_.place_of(block, position)});
    const bool in_table = target_.system->colors.kind == ConsoleColors::Kind::table;
    if (is_new && in_table && !off_table_ && target_.color_of(found) != color)
      off_table_ = SeenColor{color, art_.place_of(block, position)};
    return found;
  }

  void tell_losses(CodedBlocks& coded) {
    coded.merges = !merged_.empty();
    coded.lossy = coded.merges || off_table_;
    if (!merged_.empty()) {
      const SeenColor& one = merged_.front();
      const ColorCode code = look_up(one.color);
      const size_t others = merged_.size() - 1;
      const std::string more = others == 0           ? ""
                               : others < most_named ? fmt::format(", and {} more merge", others)
                                                     : ", and many more merge";
      coded.warnings.emplace_back(
          art_.error(one.place, fmt::format("{} and {} are both {} on the {}{}", color_text(one.color),
                                            color_text(first_with_code_.at(code)),
                                            color_text(target_.color_of(code)), target_.system->title, more))
              .what());
    }
    if (!off_table_) return;
    const ColorCode code = look_up(off_table_->color);
    coded.warnings.emplace_back(
        art_.error(off_table_->place,
                   fmt::format(
                       "{} is not in the table of the NES's colours, and became the nearest, ${:02X} ({})",
                       color_text(off_table_->color), code, color_text(target_.color_of(code))))
            .hint("give the table that the art was drawn with as --master")
            .what());
  }

 private:
  static constexpr size_t most_named = 20;

  ColorCode look_up(Rgba color) {
    if (!shades_.empty()) return shades_.at(color.packed());
    if (target_.system->colors.kind != ConsoleColors::Kind::table) return target_.code_of(color);
    Recent& recent = recent_[color.packed() * 0x9E3779B1U >> 20];
    if (recent.color != color) recent = {color, target_.code_of(color)};
    return recent.code;
  }

  struct Recent {
    Rgba color = clear_color;
    ColorCode code = 0;
  };

  const BlockArt& art_;
  const ConsoleTarget& target_;
  ShadeTable shades_;
  std::vector<Recent> recent_ = std::vector<Recent>(1 << 12);
  std::unordered_map<ColorCode, Rgba> first_with_code_;
  std::vector<SeenColor> merged_;
  std::optional<SeenColor> off_table_;
};

}  // namespace

CodedBlocks narrow_blocks(const BlockArt& art, const ConsoleTarget& target, const std::vector<Rgba>& given) {
  CodedBlocks coded{{}, art.block_area()};
  std::vector<Rgba> visible = given;
  std::erase_if(visible, [](Rgba color) { return color.a < 128; });
  const ShadeTable of_given = target.has_shades() ? shades_in_order(visible, target) : ShadeTable{};
  for (const Rgba color : given) {
    const auto shade = of_given.find(color.packed());
    coded.given.push_back(shade != of_given.end() ? shade->second : target.code_of(color));
  }
  Narrower narrower(art, target,
                    target.has_shades() ? shades_of_art(art, target, of_given, coded) : ShadeTable{});
  coded.codes.reserve(art.blocks.size() * art.block_area());
  for (uint32_t block = 0; block < art.blocks.size(); ++block) {
    const std::vector<Rgba> colors = art.colors(block);
    for (size_t at = 0; at < colors.size(); ++at)
      coded.codes.push_back(at > 0 && colors[at] == colors[at - 1] ? coded.codes.back()
                                                                   : narrower.code(colors[at], block, at));
  }
  coded.has_clear = std::ranges::count(coded.codes, clear_code) > 0;
  narrower.tell_losses(coded);
  return coded;
}

std::optional<std::string> translucent_block_warning(const BlockArt& art) {
  for (uint32_t block = 0; block < art.blocks.size(); ++block) {
    const std::vector<Rgba> colors = art.colors(block);
    const auto found = std::ranges::find_if(colors, is_translucent);
    if (found == colors.end()) continue;
    return art
        .error(
            art.place_of(block, found - colors.begin()),
            fmt::format("{} is translucent; such pixels become transparent under alpha 128, and else opaque",
                        color_text(*found)))
        .what();
  }
  return std::nullopt;
}

}  // namespace scanloom
