#include "scanloom/assets.hpp"

#include "scanloom/formats/image/png/png.hpp"
#include "scanloom/jobs/runner.hpp"
#include "scanloom/load/frames.hpp"
#include "scanloom/load/palettes.hpp"
#include "scanloom/workspace/staged_file.hpp"

namespace scanloom {
namespace {

template <typename Value>
Value read_asset(std::vector<std::string>* warnings, const std::function<Value(Loader&)>& load) {
  const Disk disk;
  Workspace workspace(disk, "build");
  Workers workers;
  Value value;
  with_context(workspace, workers, [&](Context& context) {
    value = load(context.loader);
    if (warnings != nullptr) std::ranges::copy(context.diagnostics.warnings(), std::back_inserter(*warnings));
  });
  return value;
}

}  // namespace

Sprite read_sprite(const std::string& path, std::vector<std::string>* warnings) {
  return read_asset<Sprite>(warnings, [&](Loader& loader) { return load_frames(loader, path); });
}

Image read_image(const std::string& path, std::vector<std::string>* warnings) {
  return read_asset<Image>(warnings, [&](Loader& loader) { return load_image(loader, path); });
}

Palette read_palette(const std::string& path, std::vector<std::string>* warnings) {
  return read_asset<Palette>(warnings, [&](Loader& loader) { return load_palette(loader, path); });
}

void write_png(const std::string& path, const Image& image) {
  write_whole_file(Disk(), path, encode_png(image));
}

}  // namespace scanloom
