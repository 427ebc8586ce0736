#include "scanloom/model/clip.hpp"

#include <map>

namespace scanloom {

size_t Clip::position_at(int64_t time) const {
  int64_t loop = 0;
  for (const ClipFrame& frame : frames) loop += frame.duration;
  size_t position = 0;
  for (time %= loop; time >= frames[position].duration; ++position) time -= frames[position].duration;
  return position;
}

std::vector<int> Clip::durations() const {
  std::vector<int> all;
  all.reserve(frames.size());
  for (const ClipFrame& frame : frames) all.push_back(frame.duration);
  return all;
}

std::vector<Clip> with_images(std::vector<Clip> clips, const std::function<Image(const Image&)>& change) {
  std::map<std::shared_ptr<const Image>, std::shared_ptr<const Image>> changed;
  for (Clip& clip : clips) {
    for (ClipFrame& frame : clip.frames) {
      std::shared_ptr<const Image>& result = changed[frame.image];
      if (!result) result = std::make_shared<const Image>(change(*frame.image));
      frame.image = result;
    }
  }
  return clips;
}

std::string sprite_label(size_t position, const std::string& name) {
  return "sprite " + std::to_string(position) + (name.empty() ? "" : " (" + name + ")");
}

}  // namespace scanloom
