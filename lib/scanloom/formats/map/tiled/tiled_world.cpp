#include "scanloom/formats/map/tiled/tiled_world.hpp"

#include <fmt/format.h>

#include <array>
#include <regex>
#include <utility>

#include "scanloom/base/limits.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/formats/map/tiled/tiled_dialect.hpp"
#include "scanloom/formats/map/tiled/tiled_parts.hpp"

namespace scanloom {
namespace {

Point read_world_pair(const JsonField& record, const char* x, const char* y, int fallback) {
  constexpr int most = limits::coordinate;
  return {record.integer_or(x, fallback, -most, most), record.integer_or(y, fallback, -most, most)};
}

TiledWorld::Pattern read_world_pattern(const JsonField& record) {
  const JsonField text = record["regexp"];
  TiledWorld::Pattern pattern{text.text(), read_world_pair(record, "multiplierX", "multiplierY", 1),
                              read_world_pair(record, "offsetX", "offsetY", 0)};
  if (std::ssize(pattern.expression) > limits::pattern_bytes)
    throw text.error(fmt::format("it is over the limit of {} bytes", limits::pattern_bytes));
  // libstdc++ lets such a number overflow.
  static const std::regex long_number(R"([\\{,]\d{10})");
  if (std::regex_search(pattern.expression, long_number))
    throw text.error("a count or a group's number in it is too large");
  try {
    if (std::regex(pattern.expression).mark_count() != 2)
      throw text.expected("two groups in brackets, for x and y");
  } catch (const std::regex_error&) {
    throw text.expected("a regular expression as JavaScript spells it, with no named groups");
  }
  if (pattern.multiplier.x == 0 || pattern.multiplier.y == 0) throw record.error("a multiplier is 0");
  return pattern;
}

/// A place in a name that counts how often it is compared, which ends a match that would backtrack for ever.
struct CountedPlace {
  using iterator_category = std::bidirectional_iterator_tag;
  using value_type = char;
  using difference_type = ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  const char* at = nullptr;
  int* steps = nullptr;

  const char& operator*() const { return *at; }
  CountedPlace& operator++() { return *this = {at + 1, steps}; }
  CountedPlace& operator--() { return *this = {at - 1, steps}; }
  CountedPlace operator++(int) { return std::exchange(*this, {at + 1, steps}); }
  CountedPlace operator--(int) { return std::exchange(*this, {at - 1, steps}); }
  bool operator==(const CountedPlace& other) const {
    if (steps != nullptr && ++*steps > limits::pattern_steps)
      throw std::regex_error(std::regex_constants::error_complexity);
    return at == other.at;
  }
};

/// The texts of the pattern's two groups, if it matches.
std::optional<std::array<std::string, 2>> matched_groups(const std::regex& expression,
                                                         const std::string& name) {
  int steps = 0;
  std::match_results<CountedPlace> match;
  try {
    if (!std::regex_search(CountedPlace{name.data(), &steps}, CountedPlace{name.data() + name.size(), &steps},
                           match, expression))
      return std::nullopt;
  } catch (const std::regex_error&) {
    throw Error("a pattern takes too long to match " + name)
        .hint("take out repeats of repeats, such as (a+)+");
  }
  return std::array{match.str(1), match.str(2)};
}

int matched_coordinate(const std::string& digits, int multiplier, int offset) {
  const int64_t count = parse_integer(digits).value_or(0);
  limits::check(std::max(count, -(count + 1)), limits::coordinate, "in a map's name");
  const int64_t pixels = count * multiplier + offset;
  limits::check(std::abs(pixels), limits::coordinate, "pixels from the world's origin");
  return static_cast<int>(pixels);
}

}  // namespace

std::vector<TiledWorld::Entry> TiledWorld::matches(const std::vector<std::string>& names) const {
  std::vector<Entry> found;
  for (const Pattern& pattern : patterns) {
    const std::regex expression(pattern.expression);
    for (const std::string& name : names) {
      const auto groups = matched_groups(expression, name);
      if (!groups) continue;
      found.push_back({name,
                       {matched_coordinate(groups->at(0), pattern.multiplier.x, pattern.offset.x),
                        matched_coordinate(groups->at(1), pattern.multiplier.y, pattern.offset.y)}});
    }
  }
  return found;
}

bool is_tiled_world(const Json& document) {
  const Json* const type = document.find("type");
  return type != nullptr && type->get_if<std::string>() != nullptr && *type->get_if<std::string>() == "world";
}

TiledWorld decode_tiled_world(const Json& document) {
  const JsonField root(document);
  TiledWorld world;
  for (const JsonField& map : root.list("maps"))
    world.maps.push_back({map["fileName"].text(), Rect::at(read_world_pair(map, "x", "y", 0), {})});
  for (const JsonField& pattern : root.list("patterns"))
    world.patterns.push_back(read_world_pattern(pattern));
  limits::check(std::ssize(world.maps) + std::ssize(world.patterns), limits::world_maps, "maps in a world");
  world.properties = read_tiled_properties(TiledNode(root));
  world.extras = TiledNode(root).others("type maps patterns properties");
  return world;
}

std::string encode_tiled_world(const TiledWorld& world) {
  const TiledDialect dialect(TiledSyntax::json);
  TiledElement root{"world", "", false, {}, {{"type", "world"}}};
  dialect.add_extras(root, world.extras);
  dialect.add_properties(root, world.properties);
  for (const TiledWorld::Entry& map : world.maps) {
    root.add({"map", "maps", true, {}, {{"fileName", map.path}}});
    set_tiled_rect(root.children.back(), map.area);
  }
  return dialect.text(root);
}

}  // namespace scanloom
