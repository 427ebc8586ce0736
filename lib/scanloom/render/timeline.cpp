#include "scanloom/render/timeline.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "scanloom/base/error.hpp"
#include "scanloom/base/limits.hpp"

namespace scanloom {
namespace {

/// 25 pictures a second, which a GIF holds exactly.
constexpr int64_t movement_step = 40;
constexpr int64_t longest_joint_loop = INT32_MAX;

/// Its change with no loop tells it from plain movement, which leaves the loop of other parts standing.
Timeline endless_timeline() {
  return {0, {0}, true};
}

bool is_endless(const Timeline& timeline) {
  return timeline.loop == 0 && !timeline.changes.empty();
}

/// Sampling stops as soon as it is over the limit.
bool has_too_many(const std::vector<int64_t>& instants) {
  return std::ssize(instants) > limits::frames;
}

std::vector<int64_t> steady_instants(int64_t start, int64_t length, double fps) {
  std::vector<int64_t> instants;
  for (int64_t offset = 0; offset < length && !has_too_many(instants);) {
    instants.push_back(start + offset);
    offset = std::llround(static_cast<double>(instants.size()) * 1000 / fps);
  }
  return instants;
}

int64_t next_timeline_change(const Timeline& timeline, int64_t time) {
  if (timeline.loop == 0 || timeline.changes.empty()) return INT64_MAX;
  const int64_t phase = time % timeline.loop;
  const auto next = std::ranges::upper_bound(timeline.changes, phase);
  return time - phase + (next == timeline.changes.end() ? timeline.loop : *next);
}

std::vector<int64_t> changing_instants(const Timeline& timeline, int64_t start, int64_t length) {
  std::vector<int64_t> instants;
  for (int64_t time = start; time < start + length && !has_too_many(instants);) {
    const int64_t span = std::min(next_timeline_change(timeline, time), start + length) - time;
    const int64_t steps =
        timeline.moves ? std::max<int64_t>(1, (span + movement_step / 2) / movement_step) : 1;
    for (int64_t step = 0; step < steps && !has_too_many(instants); ++step)
      instants.push_back(time + span * step / steps);
    time += span;
  }
  return instants;
}

std::vector<int64_t> instants_of(const Timeline& timeline, int64_t start, int64_t length,
                                 std::optional<double> fps) {
  return fps ? steady_instants(start, length, *fps) : changing_instants(timeline, start, length);
}

std::vector<int64_t> changes_repeated(const Timeline& timeline, int64_t length) {
  std::vector<int64_t> changes;
  for (int64_t start = 0; start < length && !timeline.changes.empty(); start += timeline.loop) {
    for (const int64_t change : timeline.changes) changes.push_back(start + change);
  }
  return changes;
}

}  // namespace

Timeline frames_timeline(std::span<const int> durations) {
  Timeline timeline;
  if (durations.size() < 2) return timeline;
  for (const int duration : durations) {
    timeline.changes.push_back(timeline.loop);
    timeline.loop += duration;
  }
  return timeline;
}

Timeline periodic_timeline(int period, double speed) {
  if (speed == 0) return {};
  const int64_t millionths_a_millisecond = std::llround(std::abs(speed) * 1000);
  const int64_t millionths = period * int64_t{1'000'000};
  const int64_t loop = millionths / std::gcd(millionths, millionths_a_millisecond);
  if (millionths_a_millisecond == 0 || loop > longest_joint_loop) return endless_timeline();
  return {loop, {0}, true};
}

Timeline merge_timelines(const Timeline& a, const Timeline& b) {
  if (is_endless(a) || is_endless(b)) return endless_timeline();
  const bool moves = a.moves || b.moves;
  if (a.loop == 0 || b.loop == 0) {
    const Timeline& looping = a.loop == 0 ? b : a;
    return {looping.loop, looping.changes, moves};
  }
  const int64_t repeats = b.loop / std::gcd(a.loop, b.loop);
  if (repeats > longest_joint_loop / a.loop) return endless_timeline();
  Timeline both{a.loop * repeats, {}, moves};
  for (const Timeline* part : {&a, &b}) {
    if (both.loop / part->loop * std::ssize(part->changes) > limits::frames) return endless_timeline();
  }
  std::ranges::set_union(changes_repeated(a, both.loop), changes_repeated(b, both.loop),
                         std::back_inserter(both.changes));
  return both;
}

bool is_within_frame_limit(const Timeline& timeline, int64_t start, int64_t length,
                           std::optional<double> fps) {
  return !has_too_many(instants_of(timeline, start, length, fps));
}

std::vector<Moment> sample_timeline(const Timeline& timeline, int64_t start, int64_t length,
                                    std::optional<double> fps) {
  const std::vector<int64_t> instants = instants_of(timeline, start, length, fps);
  if (has_too_many(instants)) {
    throw Error("the animation is over the limit of " + std::to_string(limits::frames) + " frames")
        .hint("give a shorter --duration or a lower --fps");
  }
  std::vector<Moment> moments;
  for (size_t i = 0; i < instants.size(); ++i) {
    moments.push_back(
        {instants[i], (i + 1 < instants.size() ? instants[i + 1] : start + length) - instants[i]});
  }
  return moments;
}

std::vector<Moment> gif_moments(std::span<const Moment> moments) {
  constexpr int64_t tick = 10;

  std::vector<Moment> kept;
  int64_t elapsed = 0;
  int64_t shown = 0;
  for (const Moment& moment : moments) {
    elapsed += moment.duration;
    const int64_t due = (elapsed + tick / 2) / tick * tick - shown;
    if (due >= shortest_gif_frame) {
      kept.push_back({moment.time, due});
      shown += due;
    } else if (&moment == &moments.back()) {
      if (kept.empty()) return {{moments.front().time, shortest_gif_frame}};
      kept.back().duration += due;
    }
  }
  return kept;
}

}  // namespace scanloom
