#include "scanloom/formats/sheet/frame_tags_json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "scanloom/base/limits.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/formats/sheet/sprite_frame_numbers.hpp"
#include "scanloom/model/sheet/slices.hpp"
#include "scanloom/model/sheet/tag_order.hpp"

namespace scanloom {
namespace {

/// By TagDirection.
constexpr std::array<std::string_view, 4> sheet_tag_directions{"forward", "reverse", "pingpong",
                                                               "pingpong_reverse"};

TagDirection read_tag_direction(const JsonField& tag) {
  const auto named = tag.find("direction");
  return static_cast<TagDirection>(
      named ? named->choice({sheet_tag_directions.begin(), sheet_tag_directions.end()}) : 0);
}

/// Aseprite writes it as text.
int read_tag_repeat(const JsonField& tag) {
  const auto field = tag.find("repeat");
  if (!field || !field->is_text()) return tag.integer_or("repeat", 0, 0, UINT16_MAX);
  const int64_t repeat = parse_integer(field->text()).value_or(-1);
  if (repeat < 0 || repeat > UINT16_MAX) throw field->expected("a count from 0 to 65535");
  return static_cast<int>(repeat);
}

/// A tag as it plays on one run of the sheet's frames.
AtlasAnimation read_sheet_tag(const JsonField& tag, const std::vector<AtlasFrame>& frames,
                              const SpriteFrameNumbers& run, int64_t& steps, Diagnostics& warnings) {
  const int from = tag["from"].integer(0, UINT16_MAX);
  const int to = tag["to"].integer(from, UINT16_MAX);
  if (!run.from_keys && to > run.numbers.back()) {
    throw tag["to"]
        .error(fmt::format("there is no frame {} among {}", to, counted(std::ssize(frames), "frame")))
        .hint("export all frames, or keep Aseprite's default file names, which number them");
  }
  const Tag played =
      tag_of_range(tag["name"].text(), from, to, read_tag_direction(tag), read_tag_repeat(tag));
  limits::check(steps += std::ssize(played.frames), int64_t{32} * limits::frames, "tagged frames");
  AtlasAnimation animation{played.name, {}, played.repeat, played.ping_pong};
  for (const int number : played.frames) {
    if (std::ranges::binary_search(run.numbers, number))
      animation.keys.push_back(frames[run.position_of(number)].key);
  }
  if (const int lacking = to - from + 1 - (run.position_of(to + 1) - run.position_of(from)); lacking > 0) {
    warnings.warn(fmt::format(
        "the tag \"{}\" loses {} that {} lacks; export it without --ignore-empty to keep its timing",
        played.name, counted(lacking, "frame"), run.layer.empty() ? "the sheet" : "the layer " + run.layer));
  }
  return animation;
}

/// Where layers were split, each has its tags as `LAYER/TAG`, and the first under their own names too.
std::vector<AtlasAnimation> read_sheet_tags(const JsonField& field, const std::vector<AtlasFrame>& frames,
                                            const std::vector<SpriteFrameNumbers>& runs,
                                            Diagnostics& warnings) {
  std::vector<AtlasAnimation> animations;
  int64_t steps = 0;
  for (const JsonField& tag : field.items()) {
    for (const SpriteFrameNumbers& run : runs) {
      AtlasAnimation animation = read_sheet_tag(tag, frames, run, steps, warnings);
      if (animation.keys.empty()) continue;
      if (run.first == 0) animations.push_back(animation);
      animation.name = run.layer + "/" + animation.name;
      if (runs.size() > 1) animations.push_back(std::move(animation));
    }
  }
  return animations;
}

Slice read_sheet_slice(const JsonField& field, const SpriteFrameNumbers& sprite) {
  const auto point = [](const JsonField& at, std::string_view x, std::string_view y) {
    constexpr int most = limits::coordinate / 2;
    return Point{at[x].integer(-most, most), at[y].integer(-most, most)};
  };
  const auto rect = [&](const JsonField& at) {
    const Point size = point(at, "w", "h");
    return Rect::at(point(at, "x", "y"), {size.x, size.y});
  };
  Slice slice{field["name"].text(), {}};
  const auto keys = field.find("keys");
  for (const JsonField& entry : keys ? keys->items() : std::vector<JsonField>{}) {
    SliceKey key{sprite.position_of(entry["frame"].integer(0, limits::coordinate)), rect(entry["bounds"])};
    if (const auto center = entry.find("center")) key.center = rect(*center);
    if (const auto pivot = entry.find("pivot")) key.pivot = point(*pivot, "x", "y");
    if (key.frame < std::ssize(sprite.numbers)) slice.keys.push_back(key);
  }
  order_slice_keys(slice);
  return slice;
}

std::optional<Json> sheet_tag_json(const AtlasAnimation& animation, const std::vector<int>& positions) {
  const auto [from, to] = std::ranges::minmax(positions);
  if (to - from >= std::ssize(positions)) return std::nullopt;
  for (size_t direction = animation.ping_pong ? 2 : 0; direction < sheet_tag_directions.size(); ++direction) {
    if (tag_of_range("", from, to, static_cast<TagDirection>(direction), animation.repeat).frames !=
        positions)
      continue;
    Json tag = Json::object({{"name", animation.name},
                             {"from", from},
                             {"to", to},
                             {"direction", sheet_tag_directions.at(direction)}});
    if (animation.repeat > 0) tag.add("repeat", std::to_string(animation.repeat));
    return tag;
  }
  return std::nullopt;
}

}  // namespace

void read_tags_and_slices(const JsonField& meta, AtlasPage& page, Diagnostics& warnings) {
  const std::vector<SpriteFrameNumbers> runs = sprite_frame_numbers(meta, page.frames, warnings);
  if (const auto tags = meta.find("frameTags"); tags && page.animations.empty()) {
    page.animations = read_sheet_tags(*tags, page.frames, runs, warnings);
  } else if (tags) {
    std::map<std::string, Tag> named;
    for (const JsonField& tag : tags->items())
      named[tag.text_or("name", "")] = tag_of_range("", 0, 0, read_tag_direction(tag), read_tag_repeat(tag));
    for (AtlasAnimation& animation : page.animations) {
      animation.repeat = named[animation.name].repeat;
      animation.ping_pong = named[animation.name].ping_pong;
    }
  }
  if (const auto slices = meta.find("slices")) {
    limits::check(std::ssize(slices->items()), limits::frames, "slices");
    for (const JsonField& slice : slices->items()) page.slices.push_back(read_sheet_slice(slice, runs[0]));
  }
}

Json frame_tags_json(const AtlasPage& page) {
  std::map<std::string_view, int> position_of;
  for (int i = 0; i < std::ssize(page.frames); ++i) position_of[page.frames[i].key] = i;
  Json tags = Json::array();
  for (const AtlasAnimation& animation : page.animations) {
    std::vector<int> positions;
    for (const std::string& key : animation.keys) {
      if (const auto found = position_of.find(key); found != position_of.end())
        positions.push_back(found->second);
    }
    if (positions.empty() || positions.size() < animation.keys.size()) continue;
    if (auto tag = sheet_tag_json(animation, positions)) tags.push(std::move(*tag));
  }
  return tags;
}

Json slices_json(const std::vector<Slice>& slices) {
  Json list = Json::array();
  for (const Slice& slice : slices) {
    Json keys = Json::array();
    for (const SliceKey& key : slice.keys) {
      Json entry = Json::object({{"frame", key.frame}, {"bounds", sheet_rect_json(key.bounds)}});
      if (!key.center.empty()) entry.add("center", sheet_rect_json(key.center));
      if (key.pivot) entry.add("pivot", Json::object({{"x", key.pivot->x}, {"y", key.pivot->y}}));
      keys.push(std::move(entry));
    }
    list.push(Json::object({{"name", slice.name}, {"keys", keys}}));
  }
  return list;
}

Json sheet_rect_json(Rect rect) {
  return Json::object({{"x", rect.x}, {"y", rect.y}, {"w", rect.w}, {"h", rect.h}});
}

}  // namespace scanloom
