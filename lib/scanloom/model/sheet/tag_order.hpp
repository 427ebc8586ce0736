#pragma once

#include <cstdint>

#include "scanloom/model/sprite.hpp"

namespace scanloom {

/// Numbered as in Aseprite's files.
enum class TagDirection : uint8_t { forward, reverse, pingpong, pingpong_reverse };

/// The tag that plays the frames `from` to `to`. A ping-pong does not repeat its ends. Aseprite counts each
/// way of one as a repeat, so up to 16 of them are written out; any other tag has one round, to be looped.
Tag tag_of_range(std::string name, int from, int to, TagDirection direction, int repeat);

}  // namespace scanloom
