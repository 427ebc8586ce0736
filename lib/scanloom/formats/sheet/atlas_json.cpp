#include "scanloom/formats/sheet/atlas_json.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "scanloom/base/json_field.hpp"
#include "scanloom/base/limits.hpp"

namespace scanloom {
namespace {

enum class SheetTagDirection { forward, reverse, pingpong, pingpong_reverse };
constexpr std::array<std::string_view, 4> sheet_tag_directions{"forward", "reverse", "pingpong",
                                                               "pingpong_reverse"};

/// The frames' positions in playing order. A ping-pong does not repeat its ends.
std::vector<int> play_sheet_tag(int from, int to, SheetTagDirection direction) {
  using enum SheetTagDirection;
  std::vector<int> order;
  for (int position = from; position <= to; ++position) order.push_back(position);
  if (direction == reverse || direction == pingpong_reverse) std::ranges::reverse(order);
  if (direction == pingpong || direction == pingpong_reverse) {
    for (int back = to - from - 1; back > 0; --back) order.push_back(order[back]);
  }
  return order;
}

Point read_sheet_corner(const JsonField& field) {
  return {field["x"].integer(0, limits::image_side), field["y"].integer(0, limits::image_side)};
}

Size read_sheet_size(const JsonField& field) {
  return {field["w"].integer(1, limits::image_side), field["h"].integer(1, limits::image_side)};
}

std::optional<Pivot> read_sheet_pivot(const JsonField& entry) {
  const auto field = entry.find("anchor") ? entry.find("anchor") : entry.find("pivot");
  if (!field) return std::nullopt;
  return Pivot{(*field)["x"].number(-limits::coordinate, limits::coordinate),
               (*field)["y"].number(-limits::coordinate, limits::coordinate)};
}

AtlasFrame read_sheet_frame(const JsonField& entry, std::string_view key) {
  const Rect area = Rect::at(read_sheet_corner(entry["frame"]), read_sheet_size(entry["frame"]));
  AtlasFrame frame{std::string(key), area, {}, area.size()};
  if (const auto kept = entry.find("spriteSourceSize")) frame.offset = read_sheet_corner(*kept);
  if (const auto size = entry.find("sourceSize")) frame.source_size = read_sheet_size(*size);
  if (!Rect::of(frame.source_size).contains(Rect::at(frame.offset, area.size()))) {
    throw entry.error(fmt::format("{}x{} pixels at {},{} do not fit a sourceSize of {}x{}", area.w, area.h,
                                  frame.offset.x, frame.offset.y, frame.source_size.w, frame.source_size.h));
  }
  frame.duration = entry.integer_or("duration", 0, 0, limits::coordinate);
  frame.anchor = read_sheet_pivot(entry);
  frame.rotated = entry.boolean_or("rotated", false);
  return frame;
}

std::vector<AtlasFrame> read_sheet_frames(const JsonField& field) {
  const bool listed = field.is_array();
  const std::vector<JsonField> entries = listed ? field.items() : field.members();
  if (entries.empty()) throw field.error("the sheet has no frames");
  limits::check(std::ssize(entries), limits::frames, "frames");
  std::vector<AtlasFrame> frames;
  frames.reserve(entries.size());
  for (const JsonField& entry : entries) {
    frames.push_back(read_sheet_frame(entry, listed ? entry["filename"].text() : entry.key()));
  }
  return frames;
}

std::vector<AtlasAnimation> read_sheet_animations(const JsonField& field) {
  std::vector<AtlasAnimation> animations;
  for (const JsonField& entry : field.members()) {
    AtlasAnimation animation{std::string(entry.key()), {}};
    for (const JsonField& key : entry.items()) animation.keys.push_back(key.text());
    if (!animation.keys.empty()) animations.push_back(std::move(animation));
  }
  return animations;
}

std::vector<AtlasAnimation> read_sheet_tags(const JsonField& field, const std::vector<AtlasFrame>& frames) {
  const int last = static_cast<int>(frames.size()) - 1;
  std::vector<AtlasAnimation> animations;
  int64_t steps = 0;
  for (const JsonField& tag : field.items()) {
    const int from = tag["from"].integer(0, last);
    const int to = tag["to"].integer(from, last);
    limits::check(steps += to - from + 1, int64_t{16} * limits::frames, "tagged frames");
    const auto named = tag.find("direction");
    const auto direction = static_cast<SheetTagDirection>(
        named ? named->choice({sheet_tag_directions.begin(), sheet_tag_directions.end()}) : 0);
    AtlasAnimation animation{tag["name"].text(), {}};
    for (const int position : play_sheet_tag(from, to, direction))
      animation.keys.push_back(frames[position].key);
    animations.push_back(std::move(animation));
  }
  return animations;
}

Json sheet_size_json(Size size) {
  return Json::object({{"w", size.w}, {"h", size.h}});
}

Json sheet_rect_json(Rect rect) {
  return Json::object({{"x", rect.x}, {"y", rect.y}, {"w", rect.w}, {"h", rect.h}});
}

Json sheet_frame_json(const AtlasFrame& frame) {
  Json entry = Json::object({{"frame", sheet_rect_json(frame.area)},
                             {"rotated", frame.rotated},
                             {"trimmed", frame.area.size() != frame.source_size},
                             {"spriteSourceSize", sheet_rect_json(Rect::at(frame.offset, frame.area.size()))},
                             {"sourceSize", sheet_size_json(frame.source_size)},
                             {"duration", frame.duration}});
  if (frame.anchor) entry.add("anchor", Json::object({{"x", frame.anchor->x}, {"y", frame.anchor->y}}));
  return entry;
}

std::optional<Json> sheet_tag_json(const std::string& name, const std::vector<int>& positions) {
  const auto [from, to] = std::ranges::minmax(positions);
  if (to - from >= std::ssize(positions)) return std::nullopt;
  for (size_t direction = 0; direction < sheet_tag_directions.size(); ++direction) {
    if (play_sheet_tag(from, to, static_cast<SheetTagDirection>(direction)) != positions) continue;
    return Json::object(
        {{"name", name}, {"from", from}, {"to", to}, {"direction", sheet_tag_directions.at(direction)}});
  }
  return std::nullopt;
}

Json sheet_tags_json(const AtlasPage& page) {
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
    if (auto tag = sheet_tag_json(animation.name, positions)) tags.push(std::move(*tag));
  }
  return tags;
}

}  // namespace

bool is_atlas_json(const Json& document) {
  return document.find("frames") != nullptr;
}

AtlasPage decode_atlas_page(const Json& document) {
  const JsonField root(document);
  const JsonField meta = root["meta"];
  AtlasPage page{meta["image"].text()};
  if (const auto size = meta.find("size")) page.size = read_sheet_size(*size);
  page.frames = read_sheet_frames(root["frames"]);
  if (const auto animations = root.find("animations")) {
    page.animations = read_sheet_animations(*animations);
  } else if (const auto tags = meta.find("frameTags")) {
    page.animations = read_sheet_tags(*tags, page.frames);
  }
  if (const auto others = meta.find("related_multi_packs")) {
    for (const JsonField& other : others->items()) page.other_pages.push_back(other.text());
  }
  return page;
}

Json encode_atlas_page(const AtlasPage& page) {
  Json frames = Json::object();
  for (const AtlasFrame& frame : page.frames) frames.add(frame.key, sheet_frame_json(frame));
  Json animations = Json::object();
  for (const AtlasAnimation& animation : page.animations) {
    animations.add(animation.name, Json::array_of(animation.keys));
  }
  Json meta = Json::object({{"app", "scanloom"}, {"version", "1"}, {"image", page.image}});
  if (page.size) meta.add("size", sheet_size_json(*page.size));
  meta.add("scale", "1");
  meta.add("frameTags", sheet_tags_json(page));
  if (!page.other_pages.empty()) meta.add("related_multi_packs", Json::array_of(page.other_pages));

  Json document = Json::object();
  document.add("frames", std::move(frames));
  document.add("animations", std::move(animations));
  document.add("meta", std::move(meta));
  return document;
}

}  // namespace scanloom
