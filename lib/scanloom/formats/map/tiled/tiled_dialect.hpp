#pragma once

// What the writers of maps and of tilesets share. They write version 1.8 of Tiled's formats, which Tiled's
// manual gives as "TMX Map Format" and "JSON Map Format", and whatever a map has of later versions.

#include "scanloom/formats/map/tiled/tiled_element.hpp"
#include "scanloom/formats/map/tiled/tiled_names.hpp"
#include "scanloom/formats/map/tiled/tiled_writer.hpp"

namespace scanloom {

/// The parts that XML and JSON spell differently.
struct TiledDialect {
  bool xml;

  explicit TiledDialect(TiledSyntax syntax) : xml(syntax == TiledSyntax::xml) {}

  [[nodiscard]] TiledElement document(std::string_view tag) const;
  [[nodiscard]] std::string text(const TiledElement& root) const;
  /// JSON has these arrays even when they are empty.
  void start_lists(TiledElement& element, std::initializer_list<const char*> keys) const;
  void add_properties(TiledElement& parent, const Properties& properties) const;
  void add_image(TiledElement& parent, const ImageReference& image) const;
  /// The element points into `extras`.
  void add_extras(TiledElement& parent, const Extras& extras) const;
  /// Marks the place of a list of children, under `key` in JSON, that is too long to hold as elements.
  void add_gap(TiledElement& parent, std::string_view key) const;
  /// Writes `text` as far as its first gap and takes that off it, then writes each element that `list` puts.
  void fill_gap(std::string_view& text, const std::function<void(std::string_view)>& out,
                const std::function<void(const std::function<void(const TiledElement&)>& put)>& list) const;
  /// All of a layer but its cells, objects and members. An id of 0 is left out.
  [[nodiscard]] TiledElement layer(const Layer& layer, int id) const;
  [[nodiscard]] TiledElement object(const MapObject& object, int id) const;
};

template <typename Enum>
std::string_view tiled_name(const tiled_names::Names& names, Enum value) {
  return names.at(static_cast<size_t>(value));
}

/// Whole numbers are written without a fraction, for engines that read them as integers.
Json tiled_number(double value);
/// Tiled puts alpha first.
std::string tiled_color_text(Rgba color);
/// Sets `width` and `height`, each after `prefix`.
void set_tiled_size(TiledElement& element, const std::string& prefix, Size size);
void set_tiled_rect(TiledElement& element, Rect area);

/// Fills the root of a tileset's file, or its element in a map.
void add_tiled_tileset(TiledElement& element, const Tileset& tileset, TiledDialect dialect);

}  // namespace scanloom
