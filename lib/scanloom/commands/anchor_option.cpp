#include "scanloom/commands/anchor_option.hpp"

#include <fmt/core.h>

#include "scanloom/base/error.hpp"
#include "scanloom/base/text.hpp"

namespace scanloom {
namespace {

AnchorOption parse_anchor_option(const std::string& value) {
  if (equal_ignoring_case(value, "center")) return {AnchorOption::Kind::center};
  if (equal_ignoring_case(value, "bottom")) return {AnchorOption::Kind::bottom};
  if (value.find(',') != std::string::npos) return {AnchorOption::Kind::pixel, Options::point_value(value)};
  throw Error(fmt::format("expected X,Y in pixels, center or bottom, found \"{}\"", value));
}

}  // namespace

void AnchorOption::declare(Options& options) {
  options
      .add("anchor", Option::Type::tuple, "X,Y|center|bottom",
           "Every frame's anchor (default: its own, or 0,0)")
      .set = [this](const std::string& value) { *this = parse_anchor_option(value); };
}

std::optional<Point> AnchorOption::for_size(Size size) const {
  if (kind == Kind::own) return std::nullopt;
  if (kind == Kind::pixel) return pixel;
  return Point{size.w / 2, kind == Kind::center ? size.h / 2 : size.h};
}

}  // namespace scanloom
