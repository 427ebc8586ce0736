#include "scanloom/commands/frame_inputs.hpp"

#include <fmt/format.h>

#include <atomic>

#include "scanloom/base/limits.hpp"
#include "scanloom/jobs/batch.hpp"

namespace scanloom {

Plan FrameInputs::plan(Context& context, const std::vector<std::string>& arguments, Item item) {
  files_ = context.files.expand(arguments, is_image_extension);
  return {{std::move(item)},
          [this](Context&, const std::vector<Note>&) { return Plan{fault_items(later_faults_)}; }};
}

std::vector<std::vector<SpritePart>> FrameInputs::load(Context& context, const ImageReadOptions& read,
                                                       const SpriteOptions& options) {
  std::vector<std::vector<SpritePart>> sprites(files_.size());
  std::atomic<int64_t> pixels = 0;
  later_faults_ = read_each(context, files_, [&](Loader& loader, size_t i) {
    if (pixels <= limits::image_pixels) sprites[i] = options.load(loader, files_[i].path, read);
    for (const SpritePart& part : sprites[i]) {
      for (const Frame& frame : part.sprite.frames) pixels += frame.image.size().area();
    }
  });
  if (pixels > limits::image_pixels) {
    later_faults_.clear();
    throw Error(fmt::format("the frames are over the limit of {} pixels in all", limits::image_pixels))
        .hint("split them among several outputs");
  }
  if (later_faults_.empty()) return sprites;
  const Error first = later_faults_.front();
  later_faults_.erase(later_faults_.begin());
  throw Error(first);
}

}  // namespace scanloom
