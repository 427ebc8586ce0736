#include "scanloom/commands/sprite_options.hpp"

#include "scanloom/base/hash.hpp"
#include "scanloom/base/path.hpp"
#include "scanloom/commands/common_options.hpp"
#include "scanloom/load/palettes.hpp"

namespace scanloom {

void SpriteOptions::declare(Options& options) {
  constexpr std::string_view no_layers = "no input is an Aseprite file";
  options.text("layer", "NAME", layers_.only, "Take only this Aseprite layer or group, even if it is hidden");
  options.text("hide-layer", "NAME", layers_.hidden, "Leave out this Aseprite layer or group");
  options.only_for(Need::layers, no_layers);
  options.flag("split-layers", parts_.split_layers,
               "Make each visible layer a sprite of its own, STEM/LAYER");
  options.only_for(Need::layers, no_layers);
  options.flag("slices", parts_.slices, "Make each slice a sprite of its own, STEM/SLICE");
  options.only_for(Need::slices, "no input has slices");
  options.text("slice", "NAME", parts_.slice_names, "The same for only this slice");
  declare_transparent(options, transparent);
  options.input_path(
      "recolor", "FILE", recolor_path_,
      "Replace colours by a picture of two rows, old above new; or give indexed art this palette");
  options.only_for(Need::recolor, "no input has a colour of its top row");
}

std::string SpriteOptions::prepare(Loader& loader, int pal_bits) {
  if (recolor_path_.empty()) return "";
  recoloring_ = load_recoloring(loader, recolor_path_, pal_bits);
  return hash_of(loader.files.read(recolor_path_)).hex();
}

std::vector<SpritePart> SpriteOptions::load(Loader& loader, const std::string& path,
                                            ImageReadOptions read) const {
  read.layers = layers_;
  std::vector<SpritePart> parts = load_sprite_parts(loader, path, read, parts_);
  in_file(path, [&] {
    for (SpritePart& part : parts) {
      part.sprite.frames =
          with_key_applied(std::move(part.sprite.frames), transparent, path, loader.diagnostics);
      for (Frame& frame : part.sprite.frames) {
        if (recoloring_ && recoloring_->apply(frame.image)) loader.diagnostics.note(Need::recolor);
      }
    }
  });
  return parts;
}

std::vector<Frame> with_key_applied(std::vector<Frame> frames, const std::optional<ColorKey>& key,
                                    const std::string& path, Diagnostics& diagnostics) {
  if (!key) return frames;
  Diagnostics warnings;
  for (Frame& frame : frames) frame.image = with_transparent_key(std::move(frame.image), *key, warnings);
  diagnostics.add_for_file(path, warnings);
  return frames;
}

Input part_input(const Input& file, const SpritePart& part) {
  if (part.name.empty()) return file;
  return {file.path, without_extension(file.name) + "/" + part.name + ".aseprite"};
}

}  // namespace scanloom
