#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "scanloom/base/base64.hpp"
#include "scanloom/base/error.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/formats/deflate.hpp"
#include "scanloom/formats/map/tiled/tiled_dialect.hpp"

namespace scanloom {
namespace {

constexpr int tiled_layer_deflate_level = 2;

class TiledMapWriter {
 public:
  TiledMapWriter(TiledDialect dialect, bool compressed) : dialect_(dialect), compressed_(compressed) {}

  void add_map(TiledElement& root, const TileMap& map) {
    add_grid(root, map);
    if (map.background) root.set("backgroundcolor", tiled_color_text(*map.background));
    dialect_.add_extras(root, map.extras);
    Properties properties = map.properties;
    if (map.projection.kind == ProjectionKind::slide)
      properties.push_back({std::string(tiled_names::projection_property), "slide"});
    dialect_.add_properties(root, properties);
    dialect_.start_lists(root, {"tilesets", "layers"});
    for (const MapTileset& used : map.tilesets) {
      TiledElement element{"tileset", "tilesets"};
      element.set("firstgid", used.first_gid);
      if (used.source.empty()) {
        add_tiled_tileset(element, used.tileset, dialect_);
      } else {
        element.set("source", used.source);
      }
      root.add(std::move(element));
    }
    next_layer_ = map.next_layer_id;
    next_object_ = map.next_object_id;
    for_each_layer(map.layers, [&](const Layer& layer) {
      next_layer_ = std::max<int64_t>(next_layer_, layer.id + 1);
      for (const MapObject& object : layer.objects)
        next_object_ = std::max(next_object_, int64_t{object.id} + 1);
    });
    for (const Layer& layer : map.layers) root.add(layer_element(layer, map));
    root.set("nextlayerid", next_layer_);
    root.set("nextobjectid", next_object_);
  }

  /// `text` is that of the map's element. The objects go into its gaps one by one, as they may be millions.
  void write(std::string_view text, const std::function<void(std::string_view)>& out) const {
    for (const auto& gap : gaps_) {
      int64_t next_id = gap.second;
      dialect_.fill_gap(text, out, [&](const std::function<void(const TiledElement&)>& put) {
        for_each_object(*gap.first, [&](const MapObject& object) {
          put(dialect_.object(object, object.id != 0 ? object.id : static_cast<int>(next_id++)));
        });
      });
    }
    out(text);
  }

 private:
  static void add_grid(TiledElement& root, const TileMap& map) {
    const Projection& projection = map.projection;
    root.set("orientation", tiled_name(tiled_names::orientations(), projection.kind));
    root.set("renderorder", tiled_name(tiled_names::render_orders(), map.order));
    set_tiled_size(root, "", map.size);
    set_tiled_size(root, "tile", projection.tile);
    root.set("infinite", map.infinite);
    if (projection.kind == ProjectionKind::hexagonal) root.set("hexsidelength", projection.stagger.side);
    if (projection.is_staggered() || projection.kind == ProjectionKind::slide) {
      root.set("staggeraxis", projection.stagger.columns ? "x" : "y");
      root.set("staggerindex", projection.stagger.even ? "even" : "odd");
    }
  }

  TiledElement layer_element(const Layer& layer, const TileMap& map) {
    TiledElement element = dialect_.layer(layer, layer.id != 0 ? layer.id : static_cast<int>(next_layer_++));
    if (layer.kind == LayerKind::tiles) add_cells(element, layer, map);
    if (layer.objects.size() + layer.made_count > 0) {
      dialect_.add_gap(element, "objects");
      gaps_.emplace_back(&layer, next_object_);
      next_object_ +=
          std::ranges::count(layer.objects, 0, &MapObject::id) + static_cast<int64_t>(layer.made_count);
    }
    for (const Layer& member : layer.layers) element.add(layer_element(member, map));
    return element;
  }

  /// Plain numbers take a line for each row.
  void set_cells(TiledElement& element, const Grid<Gid>& block) const {
    if (compressed_) {
      const ByteView bytes(reinterpret_cast<const uint8_t*>(block.cells().data()),
                           block.cells().size_bytes());
      element.data = encode_base64(deflate_bytes(bytes, tiled_layer_deflate_level));
      return;
    }
    std::string text;
    for (int y = 0; y < block.height(); ++y) {
      text += dialect_.xml ? "\n" : "\n        ";
      for (const Gid gid : block.row(y)) text.append(std::to_string(gid)).push_back(',');
    }
    if (text.ends_with(',')) text.pop_back();
    if (dialect_.xml) {
      element.data = text + "\n";
    } else {
      element.set("data", Json::Verbatim{"[" + text + "]"});
    }
  }

  void add_cells(TiledElement& element, const Layer& layer, const TileMap& map) const {
    const Cells& cells = layer.cells;
    // Phaser lays an infinite map's chunks into a grid of this extent.
    const bool by_chunks = map.infinite && !dialect_.xml;
    const Rect area = by_chunks ? cells.bounds() : layer.area.value_or(Rect::of(map.size));
    set_tiled_size(element, "", area.size());
    if (by_chunks)
      element.attributes.insert(element.attributes.end(), {{"startx", area.x}, {"starty", area.y}});
    if (dialect_.xml) element.add({"data"});
    TiledElement& data = dialect_.xml ? element.children.back() : element;
    if (compressed_ || dialect_.xml) data.set("encoding", compressed_ ? "base64" : "csv");
    if (compressed_) data.set("compression", "zlib");
    if (!map.infinite) {
      Grid<Gid> grid(area.size());
      for (int y = 0; y < area.h; ++y) {
        for (int x = 0; x < area.w; ++x) grid[{x, y}] = cells.at(area.corner() + Point{x, y});
      }
      set_cells(data, grid);
      return;
    }
    dialect_.start_lists(data, {"chunks"});
    cells.for_each_block([&](Point corner, const Grid<Gid>& block) {
      data.add({"chunk", "chunks"});
      set_tiled_rect(data.children.back(), Rect::at(corner, block.size()));
      set_cells(data.children.back(), block);
    });
  }

  TiledDialect dialect_;
  bool compressed_;
  int64_t next_layer_ = 1;
  int64_t next_object_ = 1;
  /// The layers that have objects, each with the id of its first new one.
  std::vector<std::pair<const Layer*, int64_t>> gaps_;
};

}  // namespace

void write_tiled_map(const TileMap& map, TiledSyntax syntax, bool compressed, const ByteSink& sink) {
  const TiledDialect dialect(syntax);
  TiledMapWriter writer(dialect, compressed);
  TiledElement root = dialect.document("map");
  writer.add_map(root, map);
  const std::string text = dialect.text(std::exchange(root, {}));
  int64_t written = 0;
  writer.write(text, [&](std::string_view piece) {
    if (!dialect.xml && (written += std::ssize(piece)) > limits::json_bytes) {
      throw Error(fmt::format("the map takes over the limit of {} bytes of JSON", limits::json_bytes))
          .hint("compress its layers with --layer-data zlib, or write TMX");
    }
    sink(as_bytes(piece));
  });
}

std::string encode_tiled_map(const TileMap& map, TiledSyntax syntax, bool compressed) {
  std::string text;
  write_tiled_map(map, syntax, compressed, [&](ByteView piece) { text += as_text(piece); });
  return text;
}

}  // namespace scanloom
