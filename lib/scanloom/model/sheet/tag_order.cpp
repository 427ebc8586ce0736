#include "scanloom/model/sheet/tag_order.hpp"

#include <cstdlib>

namespace scanloom {

Tag tag_of_range(std::string name, int from, int to, TagDirection direction, int repeat) {
  using enum TagDirection;
  constexpr int most_ways = 16;
  Tag tag{std::move(name), {}, repeat, direction == pingpong || direction == pingpong_reverse};
  const int length = to - from;
  const bool counted = repeat > 0 && repeat <= most_ways;
  const int steps = !tag.ping_pong || length <= 0 ? length : counted ? repeat * length : 2 * length - 1;
  for (int step = 0; step <= steps; ++step) {
    const int along = length == 0 ? 0 : length - std::abs(step % (2 * length) - length);
    tag.frames.push_back(direction == forward || direction == pingpong ? from + along : to - along);
  }
  return tag;
}

}  // namespace scanloom
