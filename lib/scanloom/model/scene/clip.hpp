#pragma once

// A clip is the art of one thing in a view: one frame, or several that play in a loop.

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "scanloom/model/image.hpp"
#include "scanloom/model/pixels.hpp"

namespace scanloom {

/// How long a frame lasts, in milliseconds, when nothing says.
constexpr int default_frame_duration = 100;
constexpr int longest_frame_duration = 600'000;

/// A frame by its position from 0, or by its key in an atlas.
using FrameChoice = std::variant<int, std::string>;

/// Where a clip comes from, as a scene or a command line says it.
struct ClipSource {
  /// Files, folders and globs, whose frames follow each other.
  std::vector<std::string> files;
  /// Some of those frames, by an animation's name or one by one. With neither, all of them.
  std::string animation = {};
  std::vector<FrameChoice> frames = {};
  /// Of an atlas or tileset, the first frame alone unless others are chosen.
  bool first_of_sheet = false;
  /// One for all frames or one for each. With none, the files' own.
  std::vector<int> durations = {};
  std::optional<ColorKey> transparent = {};
  /// The JSON path, for messages.
  std::string place = {};
};

struct ClipFrame {
  std::shared_ptr<const Image> image;
  /// As its atlas or tileset gives it.
  std::optional<Point> anchor = {};
  /// In milliseconds, from 1.
  int duration = default_frame_duration;
  std::string file = {};
};

class Clip {
 public:
  /// There is at least one frame.
  explicit Clip(std::vector<ClipFrame> frames);

  [[nodiscard]] const std::vector<ClipFrame>& frames() const { return frames_; }
  /// The position of the frame that shows at `time`. A frame starts the instant that the one before is over.
  [[nodiscard]] size_t position_at(int64_t time) const;
  [[nodiscard]] const ClipFrame& frame_at(int64_t time) const { return frames_[position_at(time)]; }
  [[nodiscard]] std::vector<int> durations() const;

  /// As Sprite::plays, when it is one whole file. In a view it repeats all the same.
  int plays = 0;

 private:
  std::vector<ClipFrame> frames_;
  /// When each frame is over, in the first loop.
  std::vector<int64_t> ends_;
};

/// The same clips with `change` applied to each different image once.
std::vector<Clip> with_images(const std::vector<Clip>& clips,
                              const std::function<Image(const Image&)>& change);

/// How reports name a scene's sprite: "sprite 2", or "sprite 2 (hero)" for one with a name.
std::string sprite_label(size_t position, const std::string& name);

}  // namespace scanloom
