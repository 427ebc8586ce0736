#include "scanloom/formats/sheet/atlas_json.hpp"

#include <fmt/format.h>

#include "scanloom/base/json_field.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/formats/sheet/frame_tags_json.hpp"

namespace scanloom {
namespace {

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

/// Aseprite counts its inner padding in `frame`, and only `spriteSourceSize` has the art's own size.
Rect read_sheet_area(const JsonField& entry) {
  const Rect area = Rect::at(read_sheet_corner(entry["frame"]), read_sheet_size(entry["frame"]));
  const auto kept = entry.find("spriteSourceSize");
  if (!kept) return area;
  const Size art{kept->integer_or("w", area.w, 0, limits::image_side),
                 kept->integer_or("h", area.h, 0, limits::image_side)};
  const int padding = (area.w - art.w) / 2;
  const bool padded =
      padding > 0 && art.area() > 0 && area.size() == Size{art.w + 2 * padding, art.h + 2 * padding};
  return padded ? Rect::at(area.corner() + Point{padding, padding}, art) : area;
}

AtlasFrame read_sheet_frame(const JsonField& entry, std::string_view key) {
  const Rect area = read_sheet_area(entry);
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

/// The part of a nine-patch that stretches, as Phaser or PixiJS has it; empty for other frames.
Rect read_nine_patch(const JsonField& entry, Size size) {
  if (const auto center = entry.find("scale9Borders"))
    return Rect::at(read_sheet_corner(*center), {center->integer_or("w", 0, 0, limits::image_side),
                                                 center->integer_or("h", 0, 0, limits::image_side)});
  const auto borders = entry.find("borders");
  if (!borders) return {};
  const auto side = [&](std::string_view key) { return borders->integer_or(key, 0, 0, limits::image_side); };
  return {side("left"), side("top"), size.w - side("left") - side("right"),
          size.h - side("top") - side("bottom")};
}

/// Each becomes a slice that is the whole of its frame.
std::vector<Slice> read_nine_patches(const JsonField& field, const std::vector<AtlasFrame>& frames) {
  std::vector<Slice> slices;
  int at = 0;
  for (const JsonField& entry : field.is_array() ? field.items() : field.members()) {
    const AtlasFrame& frame = frames[at++];
    if (const Rect center = read_nine_patch(entry, frame.source_size); !center.empty())
      slices.push_back({frame.key, {{at - 1, Rect::of(frame.source_size), center}, {at}}});
  }
  return slices;
}

/// Packers write it as a number or as text.
double read_sheet_scale(const JsonField& sheet) {
  constexpr double most = 1024;
  const auto field = sheet.find("scale");
  if (!field || !field->is_text()) return sheet.number_or("scale", 1, 1 / most, most);
  const double scale = parse_number(field->text()).value_or(0);
  if (scale < 1 / most || scale > most) throw field->expected("a number from 1/1024 to 1024");
  return scale;
}

/// `sheet` has the image, its size and its scale.
AtlasPage read_sheet_page(const JsonField& sheet, const JsonField& frames) {
  AtlasPage page{sheet["image"].text()};
  if (const auto size = sheet.find("size")) page.size = read_sheet_size(*size);
  page.frames = read_sheet_frames(frames);
  page.scale = read_sheet_scale(sheet);
  if (!sheet.find("slices")) page.slices = read_nine_patches(frames, page.frames);
  return page;
}

Json sheet_size_json(Size size) {
  return Json::object({{"w", size.w}, {"h", size.h}});
}

/// For each frame, the centre of a nine-patch slice that is the whole of it.
std::vector<Rect> nine_patch_centers(const AtlasPage& page) {
  std::vector<Rect> centers(page.frames.size());
  for (const Slice& slice : page.slices) {
    for (auto key = slice.keys.begin(); key != slice.keys.end(); ++key) {
      const int64_t end = key + 1 == slice.keys.end() ? std::ssize(centers) : key[1].frame;
      for (int at = key->frame; at < end && !key->center.empty(); ++at) {
        if (key->bounds == Rect::of(page.frames[at].source_size)) centers[at] = key->center;
      }
    }
  }
  return centers;
}

Json sheet_frame_json(const AtlasFrame& frame, Rect center) {
  Json entry = Json::object({{"frame", sheet_rect_json(frame.area)},
                             {"rotated", frame.rotated},
                             {"trimmed", frame.area.size() != frame.source_size},
                             {"spriteSourceSize", sheet_rect_json(Rect::at(frame.offset, frame.area.size()))},
                             {"sourceSize", sheet_size_json(frame.source_size)},
                             {"duration", frame.duration}});
  if (frame.anchor) entry.add("anchor", Json::object({{"x", frame.anchor->x}, {"y", frame.anchor->y}}));
  if (center.empty()) return entry;
  entry.add("scale9Borders", sheet_rect_json(center));
  entry.add("borders", Json::object({{"left", center.x},
                                     {"top", center.y},
                                     {"right", frame.source_size.w - center.right()},
                                     {"bottom", frame.source_size.h - center.bottom()}}));
  return entry;
}

}  // namespace

bool is_atlas_json(const Json& document) {
  const Json* const textures = document.find("textures");
  return document.find("frames") != nullptr ||
         (textures != nullptr && textures->get_if<Json::Array>() != nullptr);
}

std::vector<AtlasPage> decode_atlas_pages(const Json& document, Diagnostics& warnings) {
  const JsonField root(document);
  std::vector<AtlasPage> pages;
  if (const auto textures = root.find("textures"); textures && !root.find("frames")) {
    for (const JsonField& texture : textures->items())
      pages.push_back(read_sheet_page(texture, texture["frames"]));
    if (pages.empty()) throw textures->error("the sheet has no frames");
    return pages;
  }
  const JsonField meta = root["meta"];
  AtlasPage& page = pages.emplace_back(read_sheet_page(meta, root["frames"]));
  if (const auto animations = root.find("animations")) page.animations = read_sheet_animations(*animations);
  read_tags_and_slices(meta, page, warnings);
  if (const auto others = meta.find("related_multi_packs")) {
    for (const JsonField& other : others->items()) page.other_pages.push_back(other.text());
  }
  return pages;
}

bool is_own_atlas(const Json& document) {
  const auto meta = JsonField(document).find("meta");
  const auto app = meta ? meta->find("app") : std::nullopt;
  return app && app->is_text() && app->text() == "scanloom";
}

Json encode_atlas_page(const AtlasPage& page) {
  Json frames = Json::object();
  const std::vector<Rect> centers = nine_patch_centers(page);
  for (size_t at = 0; at < centers.size(); ++at)
    frames.add(page.frames[at].key, sheet_frame_json(page.frames[at], centers[at]));
  Json animations = Json::object();
  for (const AtlasAnimation& animation : page.animations) {
    animations.add(animation.name, Json::array_of(animation.keys));
  }
  Json meta = Json::object({{"app", "scanloom"}, {"version", "1"}, {"image", page.image}});
  if (page.size) meta.add("size", sheet_size_json(*page.size));
  meta.add("scale", fmt::format("{}", page.scale));
  meta.add("frameTags", frame_tags_json(page));
  if (!page.slices.empty()) meta.add("slices", slices_json(page.slices));
  if (!page.other_pages.empty()) meta.add("related_multi_packs", Json::array_of(page.other_pages));

  Json document = Json::object();
  document.add("frames", std::move(frames));
  document.add("animations", std::move(animations));
  document.add("meta", std::move(meta));
  return document;
}

}  // namespace scanloom
