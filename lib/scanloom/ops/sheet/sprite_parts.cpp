#include "scanloom/ops/sheet/sprite_parts.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scanloom/base/error.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/model/sheet/slices.hpp"
#include "scanloom/ops/sheet/cut.hpp"

namespace scanloom {
namespace {

std::vector<Slice> chosen_slices(const Sprite& sprite, const std::vector<std::string>& names) {
  std::vector<Slice> slices = slices_within(sprite.slices, 0, static_cast<int>(sprite.frames.size()));
  if (slices.empty())
    throw Error("it has no slices")
        .hint("draw them with Aseprite's slice tool, or give this file a step of its own");
  std::vector<std::string_view> known(slices.size());
  std::ranges::transform(slices, known.begin(), &Slice::name);
  for (const std::string& name : names) {
    if (std::ranges::count(known, name) == 0)
      throw Error(fmt::format("there is no slice named \"{}\"", name)).hint(suggest(name, known));
  }
  std::erase_if(slices, [&](const Slice& slice) {
    return !names.empty() && std::ranges::count(names, slice.name) == 0;
  });
  return slices;
}

/// `pixels` counts those of all the slices so far.
Sprite cut_slice(const Sprite& whole, Slice slice, int64_t& pixels) {
  Sprite sprite{.frames = {}, .tags = whole.tags};
  const auto is_shown = [](const SliceKey& key) { return !key.bounds.empty(); };
  const SliceKey first = *std::ranges::find_if(slice.keys, is_shown);
  for (const Frame& frame : whole.frames) {
    SliceKey key = slice_key_at(slice, static_cast<int>(sprite.frames.size()));
    if (!is_shown(key)) {
      key = first;
      key.bounds.x = frame.image.width();
    }
    limits::check_image_size(key.bounds.w, key.bounds.h);
    limits::check(pixels += key.bounds.size().area(), limits::image_pixels, "pixels in all slices");
    sprite.frames.push_back({cut_area(frame.image, key.bounds), frame.duration, key.pivot});
  }
  for (SliceKey& key : slice.keys) key.bounds = Rect::of(key.bounds.size());
  sprite.slices.push_back(std::move(slice));
  return sprite;
}

}  // namespace

std::vector<SpritePart> cut_slices(const std::vector<SpritePart>& parts,
                                   const std::vector<std::string>& names) {
  std::vector<SpritePart> cut;
  int64_t frames = 0;
  int64_t pixels = 0;
  for (const SpritePart& part : parts) {
    for (const Slice& slice : chosen_slices(part.sprite, names)) {
      limits::check(frames += std::ssize(part.sprite.frames), limits::frames, "frames in all slices");
      const std::string name = slice.name.empty() ? "_" : slice.name;
      cut.push_back({part.name.empty() ? name : part.name + "/" + name, cut_slice(part.sprite, slice, pixels),
                     part.scale});
    }
  }
  return cut;
}

void name_parts_as_files(std::vector<SpritePart>& parts, Diagnostics& warnings) {
  if (parts.size() == 1 && parts[0].name.empty()) return;
  UniqueNames names(UniqueNames::Of::files);
  for (SpritePart& part : parts) {
    const std::string wanted = safe_file_name(part.name);
    part.name = names.take(wanted);
    if (part.name != wanted)
      warnings.warn(fmt::format(R"(two layers or slices are named "{}", so the later is "{}"; rename one)",
                                wanted, part.name));
  }
}

}  // namespace scanloom
