#include "scanloom/ops/sheet/atlas_frames.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "scanloom/base/error.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/model/common_palette.hpp"
#include "scanloom/model/pixels.hpp"
#include "scanloom/model/sheet/slices.hpp"

namespace scanloom {
namespace {

struct SourcedTag {
  std::string source;
  Tag tag;
  bool full_name = false;
};

std::string atlas_frame_key(const AtlasSource& source, int position) {
  const std::string& own_name = source.sprite.frames[position].name;
  if (!own_name.empty()) return lexical_path(join_path(parent_folder(source.name), own_name));
  return source.sprite.frames.size() == 1 ? source.name : series_stem(source.name, position + 1);
}

/// `hero/walk` for `hero/walk` and `hero/walk_`, and `hero` for `hero/`.
std::string series_animation_name(const std::string& series, const std::string& atlas_name) {
  const size_t last = series.find_last_not_of("/_-. ");
  return last == std::string::npos ? atlas_name : series.substr(0, last + 1);
}

std::vector<Tag> numbered_series(const std::vector<Frame>& frames, const std::string& atlas_name) {
  std::map<std::string, std::vector<int>> members;
  for (int i = 0; i < std::ssize(frames); ++i) {
    if (std::string series = series_name(frames[i].name); series != frames[i].name)
      members[series].push_back(i);
  }
  std::vector<Tag> tags;
  for (auto& [series, positions] : members) {
    if (positions.size() < 2) continue;
    std::ranges::stable_sort(positions, natural_less,
                             [&](int i) -> std::string_view { return frames[i].name; });
    tags.push_back({series_animation_name(series, atlas_name), std::move(positions)});
  }
  std::ranges::sort(tags, {}, [](const Tag& tag) { return tag.frames[0]; });
  return tags;
}

/// A tag whose name another animation has too is put under its source's name; a last resort is a number.
std::vector<Tag> name_animations(std::vector<Tag> series, std::vector<SourcedTag> sourced,
                                 Diagnostics& warnings) {
  std::set<std::pair<std::string, std::vector<int>>> tagged;
  for (SourcedTag& entry : sourced) {
    if (entry.full_name) entry.tag.name = entry.source + "/" + entry.tag.name;
    tagged.emplace(entry.tag.name, entry.tag.frames);
  }
  std::erase_if(series, [&](const Tag& tag) { return tagged.contains({tag.name, tag.frames}); });

  std::map<std::string, int> uses;
  for (const Tag& tag : series) ++uses[tag.name];
  for (const SourcedTag& entry : sourced) ++uses[entry.tag.name];
  std::vector<Tag> all = std::move(series);
  std::vector<std::string> renamed;
  for (SourcedTag& entry : sourced) {
    if (!entry.full_name && uses[entry.tag.name] > 1) {
      entry.tag.name = entry.source + "/" + entry.tag.name;
      renamed.push_back(entry.tag.name);
    }
    all.push_back(std::move(entry.tag));
  }
  if (!renamed.empty()) {
    warnings.warn(
        fmt::format("animations that share a name go under their files' names: {}; with --full-names all do, "
                    "whatever the other inputs are",
                    listed(renamed, 4)));
  }

  UniqueNames names(UniqueNames::Of::keys);
  for (Tag& tag : all) {
    const std::string wanted = tag.name;
    tag.name = names.take(wanted);
    if (tag.name != wanted)
      warnings.warn(fmt::format(R"(two animations are named "{}", so the later is "{}"; rename one)", wanted,
                                tag.name));
  }
  return all;
}

/// Their keys count the frames of all the sources. Sources that have a slice of one name share it, since it
/// is hidden on the frames of the others.
std::vector<Slice> gather_slices(const std::vector<AtlasSource>& sources) {
  std::vector<Slice> all;
  int first = 0;
  for (const AtlasSource& source : sources) {
    const int count = static_cast<int>(source.sprite.frames.size());
    append_slices(source.sprite.slices, first, count, all);
    first += count;
  }
  return all;
}

}  // namespace

Sprite gather_atlas_frames(std::vector<AtlasSource> sources, const std::string& atlas_name, bool full_names,
                           Diagnostics& warnings) {
  Sprite all{.frames = {}, .slices = gather_slices(sources)};
  std::vector<SourcedTag> tags;
  std::map<std::string, std::string_view> file_of_key;
  for (AtlasSource& source : sources) {
    for (Tag& tag : source.sprite.tags) {
      for (int& position : tag.frames) position += static_cast<int>(all.frames.size());
      tags.push_back({source.name, std::move(tag), full_names || source.is_part});
    }
    for (int i = 0; i < std::ssize(source.sprite.frames); ++i) {
      std::string key = atlas_frame_key(source, i);
      if (const auto [other, is_new] = file_of_key.emplace(key, source.file); !is_new) {
        throw Error(fmt::format("its frame \"{}\" has the same key as one from {}", key, other->second))
            .in(source.file)
            .hint("rename one, or give the folder that holds them both");
      }
      all.frames.push_back(std::move(source.sprite.frames[i]));
      all.frames.back().name = std::move(key);
    }
    limits::check(std::ssize(all.frames), limits::frames, "frames");
  }
  all.tags = name_animations(numbered_series(all.frames, atlas_name), std::move(tags), warnings);
  return all;
}

void unify_frame_pixels(std::vector<Frame>& frames, Diagnostics& diagnostics) {
  std::optional<AlphaClash> clash;
  if (adopt_common_palette(frames, &clash)) return;
  if (clash) {
    const auto alpha_in = [&](size_t frame) { return frames[frame].image.palette().colors[clash->index].a; };
    diagnostics.warn(
        fmt::format("index {0} has alpha {1} in frame {2} but {3} in {4}, so the sheet is RGBA; "
                    "--transparent {0} keeps it indexed",
                    clash->index, alpha_in(clash->first), frames[clash->first].name, alpha_in(clash->second),
                    frames[clash->second].name));
  }
  const auto deep = std::ranges::find(frames, 16, [](const Frame& frame) { return frame.image.depth(); });
  if (deep != frames.end()) {
    diagnostics.warn(
        fmt::format("frame {} has 16 bits a sample, and the sheet keeps the high 8", deep->name));
  }
  for (Frame& frame : frames) {
    if (frame.image.kind() != PixelKind::rgba || frame.image.depth() != 8) frame.image = to_rgba(frame.image);
  }
}

}  // namespace scanloom
