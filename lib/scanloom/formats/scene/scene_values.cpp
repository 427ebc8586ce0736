#include "scanloom/formats/scene/scene_values.hpp"

#include <array>

#include "scanloom/base/limits.hpp"
#include "scanloom/model/json_values.hpp"

namespace scanloom {
namespace {

constexpr std::array<std::string_view, 7> scene_clip_keys{"image",     "frames",   "frame",      "tile",
                                                          "animation", "duration", "transparent"};

/// Looks a clip key up in an entry, which may be just a file's name, and then in its owner.
struct ClipFields {
  const JsonField& entry;
  const JsonField& owner;

  [[nodiscard]] std::optional<JsonField> find(std::string_view key) const {
    if (entry.is_text() && key == "image") return entry;
    if (std::optional<JsonField> own = entry.is_text() ? std::nullopt : entry.find(key)) return own;
    return owner.is_object() ? owner.find(key) : std::nullopt;
  }
};

FrameChoice read_frame_choice(const JsonField& field) {
  if (field.is_text()) return field.text();
  return field.integer(0, limits::tileset_tiles);
}

void read_clip_choice(const ClipFields& fields, bool frames_are_choices, ClipSource& source) {
  int ways = 0;
  for (const std::string_view key : {"frames", "frame", "tile", "animation"}) {
    const std::optional<JsonField> field = fields.find(key);
    if (!field || (key == "frames" && !frames_are_choices)) continue;
    if (++ways > 1)
      throw field->error("frames are chosen twice").hint("keep one of frame, tile, frames and animation");
    if (key == "animation") {
      source.animation = read_reference(*field);
    } else if (key == "frames") {
      for (const JsonField& item : field->one_or_more()) source.frames.push_back(read_frame_choice(item));
    } else {
      source.frames.push_back(read_frame_choice(*field));
    }
  }
}

ClipSource read_clip_source(const ClipFields& fields) {
  ClipSource source;
  source.place = fields.entry.path();
  const std::optional<JsonField> image = fields.find("image");
  const std::optional<JsonField> frames = fields.find("frames");
  if (!image && !frames) throw fields.entry.error(R"(the key "image" or "frames" is missing)");
  for (const JsonField& file : image ? std::vector{*image} : frames->one_or_more()) {
    source.files.push_back(read_reference(file));
  }
  source.first_of_sheet = image.has_value();
  read_clip_choice(fields, image.has_value(), source);
  if (const std::optional<JsonField> duration = fields.find("duration")) {
    for (const JsonField& item : duration->one_or_more())
      source.durations.push_back(item.integer(1, longest_frame_duration));
  }
  if (const std::optional<JsonField> key = fields.find("transparent")) {
    source.transparent = key->is_number() ? ColorKey{key->integer(0, 255)} : ColorKey{read_color(*key)};
  }
  return source;
}

}  // namespace

Size read_screen_size(const JsonField& field) {
  const std::vector<JsonField> sides = field.items(2);
  const Size size{sides[0].integer(1, limits::image_side), sides[1].integer(1, limits::image_side)};
  if (size.area() > limits::rendered_pixels) {
    throw field.expected("at most " + std::to_string(limits::rendered_pixels) + " pixels");
  }
  return size;
}

RealPoint read_world_point(const JsonField& field) {
  const std::vector<JsonField> items = field.items(2);
  return {items[0].number(-limits::coordinate, limits::coordinate),
          items[1].number(-limits::coordinate, limits::coordinate)};
}

Motion read_motion(const JsonField& object) {
  Motion motion;
  if (const std::optional<JsonField> at = object.find("at")) motion.start = read_world_point(*at);
  if (const std::optional<JsonField> velocity = object.find("velocity"))
    motion.velocity = read_world_point(*velocity);
  return motion;
}

const std::string& read_reference(const JsonField& field) {
  if (field.text().empty()) throw field.expected("a name");
  return field.text();
}

std::vector<std::string_view> with_clip_keys(std::vector<std::string_view> keys) {
  keys.insert(keys.begin(), scene_clip_keys.begin(), scene_clip_keys.end());
  return keys;
}

size_t ClipTable::add(const JsonField& field, const JsonField& owner) {
  const ClipFields fields{field, owner};
  std::string identity;
  for (const std::string_view key : scene_clip_keys) {
    const std::optional<JsonField> value = fields.find(key);
    identity.append(value ? value->value().dump_line() : "").push_back('\n');
  }
  const auto [entry, is_new] = positions_.try_emplace(identity, sources_.size());
  if (is_new) sources_.push_back(read_clip_source(fields));
  return entry->second;
}

}  // namespace scanloom
