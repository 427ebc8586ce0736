#include "scanloom/model/scene/clip.hpp"

#include <algorithm>
#include <map>

namespace scanloom {

Clip::Clip(std::vector<ClipFrame> frames) : frames_(std::move(frames)) {
  int64_t end = 0;
  for (const ClipFrame& frame : frames_) ends_.push_back(end += frame.duration);
}

size_t Clip::position_at(int64_t time) const {
  return std::ranges::upper_bound(ends_, time % ends_.back()) - ends_.begin();
}

std::vector<int> Clip::durations() const {
  std::vector<int> all;
  all.reserve(frames_.size());
  for (const ClipFrame& frame : frames_) all.push_back(frame.duration);
  return all;
}

std::vector<Clip> with_images(const std::vector<Clip>& clips,
                              const std::function<Image(const Image&)>& change) {
  std::map<const Image*, std::shared_ptr<const Image>> changed;
  std::vector<Clip> results;
  for (const Clip& clip : clips) {
    std::vector<ClipFrame> frames = clip.frames();
    for (ClipFrame& frame : frames) {
      std::shared_ptr<const Image>& result = changed[frame.image.get()];
      if (!result) result = std::make_shared<const Image>(change(*frame.image));
      frame.image = result;
    }
    results.emplace_back(std::move(frames));
  }
  return results;
}

std::string sprite_label(size_t position, const std::string& name) {
  return "sprite " + std::to_string(position) + (name.empty() ? "" : " (" + name + ")");
}

}  // namespace scanloom
