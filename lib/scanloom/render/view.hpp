#pragma once

#include <memory>
#include <string>
#include <vector>

#include "scanloom/base/json.hpp"
#include "scanloom/model/grid.hpp"
#include "scanloom/model/rows.hpp"

namespace scanloom {

/// A part of a view that lies under changed pixels.
struct Cause {
  /// How many of the changed pixels it shows in.
  int64_t pixels = 0;
  /// Such as "cells (4,7) to (5,7), layer grass", "sprite 2" or "the background".
  std::string what;
  /// Where its pixels came from; may be empty.
  std::string file;
};

/// How one view changes over time, in milliseconds.
struct Timeline {
  /// After this long it repeats; 0 when it is still.
  int64_t loop = 0;
  /// The rising instants within the loop, from 0, at which a new picture starts.
  std::vector<int64_t> changes;
  /// Something moves steadily, so it has to be sampled at a frame rate.
  bool moves = false;
};

/// Anything that `render` draws: a map, a scene or a sprite. Times are in milliseconds.
class View {
 public:
  virtual ~View() = default;

  /// The whole picture, in the view's own pixels.
  [[nodiscard]] virtual Rect bounds() const = 0;
  /// The pixels of `area` at `time`. Outside bounds() it gives what overhangs, or nothing.
  /// The view outlives the result.
  [[nodiscard]] virtual std::unique_ptr<RowSource> draw(Rect area, int64_t time) const = 0;

  /// An area that holds everything drawn, overhang included, for `--fit` to search.
  [[nodiscard]] virtual Rect reach(int64_t /*time*/) const { return bounds(); }
  [[nodiscard]] virtual Timeline timeline() const { return {}; }
  /// Keys for the `--json` result.
  [[nodiscard]] virtual Json report(int64_t /*time*/) const { return Json::object(); }
  /// What shows in the pixels that are set in `changed`, whose top-left is at `corner`; most pixels first.
  [[nodiscard]] virtual std::vector<Cause> explain(const Grid<uint8_t>& /*changed*/, Point /*corner*/,
                                                   int64_t /*time*/) const {
    return {};
  }
};

}  // namespace scanloom
