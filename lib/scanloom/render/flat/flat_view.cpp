#include "scanloom/render/flat/flat_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string>

#include "scanloom/base/error.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/model/common_palette.hpp"
#include "scanloom/model/json_values.hpp"
#include "scanloom/model/pixels.hpp"
#include "scanloom/model/rows.hpp"
#include "scanloom/render/flat/flat_stage.hpp"
#include "scanloom/render/timeline.hpp"

namespace scanloom {
namespace {

// Whether a flat scene is drawn with indices, and on what palette.

class FlatPalette {
 public:
  /// Cycles in a scene that cannot be indexed, and indices that the palette lacks, are Errors.
  explicit FlatPalette(const FlatStage& stage);

  /// What the scene is drawn on at `time`, when its background is or is not `covered`.
  [[nodiscard]] Backdrop backdrop_at(int64_t time, bool covered) const;
  [[nodiscard]] Timeline timeline() const;

 private:
  std::vector<PaletteCycle> cycles_;
  Rgba background_;
  /// That of all the parts, when they have one.
  std::optional<Palette> shared_;
  /// The entry of `shared_` that is, or can be turned into, the background.
  std::optional<int> background_index_;
};

std::vector<const Texture*> textures_on_stage(const FlatStage& stage) {
  std::vector<const Texture*> textures =
      stage.art().map ? stage.art().map->textures() : std::vector<const Texture*>{};
  for (const Clip& clip : stage.art().clips) {
    for (const ClipFrame& frame : clip.frames()) textures.push_back(&stage.texture_of(frame));
  }
  return textures;
}

bool sprite_mixes_colors(const FlatStage& stage, const FlatSprite& sprite) {
  if (sprite.blend != Blend::copy) return sprite.blend != Blend::alpha || sprite.opacity != 255;
  return std::ranges::any_of(stage.art().clips[sprite.clip].frames(), [&](const ClipFrame& frame) {
    return stage.texture_of(frame).alpha_kind() != AlphaKind::opaque;
  });
}

/// What makes colours that are in no palette, or nothing.
std::string color_mixing_part(const FlatStage& stage) {
  if (stage.art().map && stage.art().map->mixes_colors()) return "the map has a tint or an opacity";
  const std::vector<FlatSprite>& sprites = stage.scene().sprites;
  for (size_t i = 0; i < sprites.size(); ++i) {
    if (sprite_mixes_colors(stage, sprites[i]))
      return sprite_label(i, sprites[i].name) + " mixes colours by its blend or opacity";
  }
  return "";
}

std::string palette_breaking_part(const std::vector<const Texture*>& textures) {
  for (const Texture* texture : textures) {
    if (texture->palette().colors.empty()) return texture->file() + " is not indexed";
    if (texture->alpha_kind() == AlphaKind::translucent) return texture->file() + " is translucent";
    if (!same_entries(texture->palette(), textures.front()->palette())) {
      return fmt::format("{} and {} have different palettes: {}", texture->file(), textures.front()->file(),
                         palette_difference(texture->palette(), textures.front()->palette()));
    }
  }
  return "it draws no indexed part, and names no palette";
}

std::array<bool, limits::palette_colors> indices_drawn_by(const std::vector<const Texture*>& textures) {
  std::array<bool, limits::palette_colors> drawn{};
  for (const Texture* texture : textures) {
    for (const Rgba texel : texture->indices().cells()) drawn[texel.r] |= texel.a != 0;
  }
  return drawn;
}

/// An entry that has the colour already; else one that no part can draw, as index 0 of sprites; else a new
/// one. A clear background takes any entry that is not drawn, since that keeps its colour.
std::optional<int> entry_for_background(const Palette& palette, Rgba color,
                                        const std::vector<PaletteCycle>& cycles,
                                        const std::vector<const Texture*>& textures) {
  const auto first_where = [&](const auto& suits) -> std::optional<int> {
    for (int index = 0; index < palette.size(); ++index) {
      const auto holds = [&](const PaletteCycle& cycle) {
        return index >= cycle.first && index <= cycle.last;
      };
      if (suits(index) && std::ranges::none_of(cycles, holds)) return index;
    }
    return std::nullopt;
  };
  const auto is_clear = [&](int index) { return palette.colors[index].a == 0; };
  const auto has_color = [&](int index) { return palette.colors[index].with_alpha(255) == color; };
  if (const auto index = first_where(has_color)) return index;
  if (const auto index = first_where(is_clear)) return index;
  if (palette.size() < limits::palette_colors) return palette.size();
  if (color.a != 0) return std::nullopt;
  return first_where([drawn = indices_drawn_by(textures)](int index) { return !drawn[index]; });
}

/// Moves the colours of a range and leaves each entry's alpha, which belongs to the index.
void turn_cycle(const PaletteCycle& cycle, int64_t time, Palette& palette) {
  const std::vector<Rgba> before = palette.colors;
  const int64_t length = cycle.last - cycle.first + 1;
  const int64_t steps = time / cycle.duration * (cycle.reverse ? -1 : 1);
  for (int index = cycle.first; index <= cycle.last; ++index) {
    const Rgba moved = before[cycle.first + floor_mod(index - cycle.first - steps, length)];
    palette.colors[index] = moved.with_alpha(before[index].a);
  }
}

void check_palette_has(const Palette& palette, int index, const std::string& place) {
  if (index < palette.size()) return;
  throw Error(fmt::format("there is no index {} in a palette of {} colours", index, palette.size()))
      .at(place);
}

FlatPalette::FlatPalette(const FlatStage& stage) : cycles_(stage.scene().cycles) {
  const std::vector<const Texture*> textures = textures_on_stage(stage);
  const std::optional<Palette> common = textures.empty() ? stage.art().palette : shared_palette(textures);
  const std::string mixing = color_mixing_part(stage);
  if (mixing.empty()) shared_ = common;
  if (!cycles_.empty() && !shared_) {
    throw Error("cycles need an indexed scene, but " +
                (mixing.empty() ? palette_breaking_part(textures) : mixing))
        .at("cycles");
  }
  for (const PaletteCycle& cycle : cycles_) check_palette_has(*shared_, cycle.last, "cycles");

  if (const int* index = std::get_if<int>(&stage.scene().background)) {
    const std::optional<Palette>& palette = common ? common : stage.art().palette;
    if (!palette) throw Error(R"(an index needs a "palette", or parts that share one)").at("background");
    check_palette_has(*palette, *index, "background");
    background_ = palette->colors[*index].with_alpha(255);
    background_index_ = *index;
  } else {
    background_ = std::get<Rgba>(stage.scene().background);
    if (shared_) background_index_ = entry_for_background(*shared_, background_, cycles_, textures);
  }
}

Backdrop FlatPalette::backdrop_at(int64_t time, bool covered) const {
  Backdrop backdrop{background_, covered};
  if (!shared_) return backdrop;
  if (!covered && !background_index_) {
    if (cycles_.empty()) return backdrop;
    throw Error(
        fmt::format("cycles need an indexed scene, but the palette has no entry for the background {}",
                    color_text(background_)))
        .at("background")
        .hint("give the background as an index");
  }
  Palette& palette = backdrop.palette.emplace(*shared_);
  if (!covered) {
    backdrop.index = static_cast<uint8_t>(*background_index_);
    if (backdrop.index == palette.size()) palette.colors.emplace_back();
    Rgba& entry = palette.colors[backdrop.index];
    entry = background_.a == 0 ? entry.with_alpha(0) : background_;
  }
  for (const PaletteCycle& cycle : cycles_) turn_cycle(cycle, time, palette);
  return backdrop;
}

Timeline FlatPalette::timeline() const {
  Timeline all;
  for (const PaletteCycle& cycle : cycles_) {
    all =
        merge_timelines(all, frames_timeline(std::vector<int>(cycle.last - cycle.first + 1, cycle.duration)));
  }
  return all;
}

/// For an area that reaches past the screen, where nothing is drawn.
std::unique_ptr<RowSource> draw_screen_with_border(const DrawList& list, const Backdrop& backdrop,
                                                   Rect screen, Rect area) {
  return painted_rows({area.size(), PixelKind::rgba}, area.corner(), [=](Image& band, Point corner) {
    const Rect part = intersect(Rect::at(corner, band.size()), screen);
    if (!part.empty())
      paste(to_rgba(draw_rows(list, part, backdrop)->read_band(0)), band, part.corner() - corner);
  });
}

Timeline scrolling_timeline(const FlatTexture& texture, Size size) {
  return merge_timelines(periodic_timeline(size.w, texture.motion.velocity.x),
                         periodic_timeline(size.h, texture.motion.velocity.y));
}

class FlatView : public View {
 public:
  FlatView(FlatScene scene, FlatArt art) : stage_(std::move(scene), std::move(art)), palette_(stage_) {}

  [[nodiscard]] Rect bounds() const override { return stage_.screen(); }

  [[nodiscard]] std::unique_ptr<RowSource> draw(Rect area, int64_t time) const override {
    const Backdrop backdrop = palette_.backdrop_at(time, stage_.is_covered(time));
    if (bounds().contains(area)) return draw_rows(stage_.list_at(time), area, backdrop);
    return draw_screen_with_border(stage_.list_at(time), backdrop, bounds(), area);
  }

  [[nodiscard]] Timeline timeline() const override {
    const FlatScene& scene = stage_.scene();
    const FlatArt& art = stage_.art();
    Timeline all = palette_.timeline();
    for (const Clip& clip : art.clips) all = merge_timelines(all, frames_timeline(clip.durations()));
    if (art.map) all = merge_timelines(all, art.map->timeline());
    if (scene.texture) {
      const Size size = art.clips[scene.texture->clip].frames().front().image->size();
      all = merge_timelines(all, scrolling_timeline(*scene.texture, size));
    }
    all.moves |= scene.camera.motion.moves();
    for (const FlatSprite& sprite : scene.sprites) all.moves |= sprite.motion.moves();
    return all;
  }

  [[nodiscard]] Json report(int64_t time) const override {
    Json sprites = Json::array();
    for (size_t i = 0; i < stage_.scene().sprites.size(); ++i) {
      const FlatSprite& sprite = stage_.scene().sprites[i];
      Json entry = Json::object();
      if (!sprite.name.empty()) entry.add("name", sprite.name);
      entry.add("rect", to_json(stage_.sprite_box(i, time)));
      entry.add("frame", stage_.art().clips[sprite.clip].position_at(time));
      sprites.push(std::move(entry));
    }
    return Json::object(
        {{"camera", Json::object({{"at", to_json(stage_.camera_at(time))}})}, {"sprites", sprites}});
  }

  [[nodiscard]] std::vector<Cause> explain(const Grid<uint8_t>& changed, Point corner,
                                           int64_t time) const override {
    return explain_pixels(stage_.list_at(time), changed, corner);
  }

 private:
  FlatStage stage_;
  FlatPalette palette_;
};

}  // namespace

std::unique_ptr<View> flat_view(FlatScene scene, FlatArt art) {
  return std::make_unique<FlatView>(std::move(scene), std::move(art));
}

}  // namespace scanloom
