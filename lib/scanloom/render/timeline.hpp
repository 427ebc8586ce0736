#pragma once

// The one clock: how timelines combine, and which instants make up an animation. Times are milliseconds.

#include <optional>
#include <span>
#include <vector>

#include "scanloom/render/view.hpp"

namespace scanloom {

/// Frames that each last a positive time and then start over. One frame alone is still.
Timeline frames_timeline(std::span<const int> durations);

/// Movement at `speed` a second that looks the same again after going `period`.
Timeline periodic_timeline(int period, double speed);

/// Both at once. A joint loop of more pictures than limits::frames counts as steady movement with no loop.
Timeline merge_timelines(const Timeline& a, const Timeline& b);

/// One picture of an animation.
struct Moment {
  int64_t time = 0;
  int64_t duration = 0;

  bool operator==(const Moment&) const = default;
};

/// The pictures that fill `length` from `start`: `fps` a second when given, else one for each change, with
/// more in between when something moves. More than limits::frames is an Error.
std::vector<Moment> sample_timeline(const Timeline& timeline, int64_t start, int64_t length,
                                    std::optional<double> fps);
/// Whether sample_timeline would stay within the limit of frames.
bool is_within_frame_limit(const Timeline& timeline, int64_t start, int64_t length,
                           std::optional<double> fps);

/// Browsers show a GIF's frame for 100 ms when it asks for less than this.
constexpr int64_t shortest_gif_frame = 20;

/// The same animation in steps that a GIF can hold and browsers respect: hundredths of a second, and at least
/// two. Rounding never adds up, and a picture too brief to show is left out.
std::vector<Moment> gif_moments(std::span<const Moment> moments);

}  // namespace scanloom
