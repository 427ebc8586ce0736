#pragma once

#include <memory>
#include <optional>
#include <string>

#include "scanloom/formats/image/image_formats.hpp"
#include "scanloom/formats/image/png/png.hpp"
#include "scanloom/load/loader.hpp"
#include "scanloom/model/rows.hpp"

namespace scanloom {

struct ImageReadOptions {
  // What reading an SPR needs.
  /// A palette file's path. When empty, the `.pal` of the SPR's own or its series' name beside it.
  std::string source_palette = {};
  /// The depth of a raw `.pal`, as `--pal-bits` gives it.
  int pal_bits = 6;
  /// A palette that is loaded already, which goes before both.
  std::optional<Palette> palette = {};
  /// The hint for an SPR that has none.
  std::string_view palette_advice = "put one there, or make the SPR a PNG with `scanloom convert`";

  /// As in DecodeOptions.
  std::optional<int> frame = {};
  bool as_stored = false;
  LayerChoice layers = {};
};

/// Every frame of any image file. The load functions keep nothing, and may be called from any thread.
Sprite load_sprite(Loader& loader, const std::string& path, const ImageReadOptions& options = {});
/// The same for a file whose bytes have been read already.
Sprite decode_image_file(Loader& loader, const std::string& path, const ImageReadOptions& options, Bytes file,
                         Diagnostics& warnings);
/// The first frame.
Image load_image(Loader& loader, const std::string& path, ImageReadOptions options = {});

/// The same, decoded once for all the items of a run: for a picture that many maps use.
std::shared_ptr<const Image> load_shared_image(Loader& loader, const std::string& path,
                                               ImageReadOptions options);

/// The first frame in bands. A PNG is decoded as they are asked for, and its errors name the file.
/// `format`, when given, receives the name of the format that the content turned out to have.
std::unique_ptr<RowSource> open_rows(Loader& loader, const std::string& path,
                                     const ImageReadOptions& options = {},
                                     std::string_view* format = nullptr);

/// open_rows for a PNG whose bytes have been read already.
std::unique_ptr<RowSource> open_png_rows(const std::string& path, Bytes file, Diagnostics& warnings);

/// The `.pal` of an SPR's own or its series' name beside it.
std::optional<std::string> palette_beside(Files& files, const std::string& spr_path);

void save_png(Files& files, Workers& workers, const std::string& path, const Image& image,
              Compression compression = Compression::fast);
void save_png(Files& files, Workers& workers, const std::string& path, RowSource& rows,
              Compression compression = Compression::fast);
/// A PNG file that is written as its bands arrive. An opaque picture is quicker and smaller as RGB than RGBA.
std::unique_ptr<RowSink> png_sink(Files& files, const std::string& path, const ImageLayout& layout,
                                  Compression compression = Compression::fast);

/// The rows of a picture whose size suits a heightmap, stretched over the whole range if `normalize`.
std::unique_ptr<RowSource> open_heightmap_rows(Loader& loader, const std::string& path, int max_side,
                                               bool normalize);

}  // namespace scanloom
