#include "scanloom/load/images.hpp"

#include <fmt/format.h>

#include "scanloom/base/hash.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/base/path.hpp"
#include "scanloom/formats/image/png/png.hpp"
#include "scanloom/load/identify.hpp"
#include "scanloom/load/palettes.hpp"
#include "scanloom/model/heightmap/heightmap.hpp"
#include "scanloom/ops/heightmap/normalize.hpp"

namespace scanloom {
namespace {

Palette palette_for_spr(Loader& loader, const std::string& path, const ImageReadOptions& options) {
  loader.diagnostics.note(Need::spr_palette);
  if (options.palette) return *options.palette;
  if (!options.source_palette.empty()) return load_palette(loader, options.source_palette, options.pal_bits);
  if (const auto beside = palette_beside(loader.files, path))
    return load_palette(loader, *beside, options.pal_bits);
  throw Error("an SPR needs a palette, and there is no " + file_stem(path) + ".pal beside it")
      .hint(std::string(options.palette_advice));
}

/// The first frame, with what decoding it had to say.
struct SharedImage {
  Image image;
  Diagnostics warnings;
};

/// The bands of a PNG, which one step decodes and later ones take.
struct SharedBands {
  std::vector<Image> bands;
  std::atomic<size_t> missing = 0;
};

/// Below this, decoding a picture again costs less than keeping it.
constexpr size_t least_shared_band_bytes = 1 << 20;

/// `rows`, or what an earlier step kept of the same file. They are kept in turn if a later step reads the
/// file.
std::unique_ptr<RowSource> shared_png_rows(Files& files, const std::string& path,
                                           std::unique_ptr<RowSource> rows) {
  const ImageLayout& layout = rows->layout();
  const size_t bytes = layout.row_bytes() * layout.size.h;
  if (bytes < least_shared_band_bytes || bytes > SharedValues::default_budget / 4) return rows;
  const std::optional<Hash> hash = files.hash_as_read(path);
  if (!hash) return rows;
  const std::string key = "bands " + hash->hex();
  SharedValues& shared = files.shared_values();
  if (const auto kept = std::static_pointer_cast<const SharedBands>(shared.find(key)))
    return rows_from(layout, [kept](int band) { return kept->bands[band]; });
  if (!files.is_read_later(path)) return rows;
  const auto kept = std::make_shared<SharedBands>();
  kept->bands.resize(kept->missing = band_count(layout.size));
  const std::shared_ptr<RowSource> source = std::move(rows);
  return rows_from(layout, [&shared, key, kept, source, bytes](int band) {
    Image image = kept->bands[band] = source->read_band(band);
    if (--kept->missing == 0) shared.keep(key, {kept, bytes});
    return image;
  });
}

}  // namespace

Sprite decode_image_file(Loader& loader, const std::string& path, const ImageReadOptions& options, Bytes file,
                         Diagnostics& warnings) {
  if (image_format_of(file, file_extension(path)) == nullptr) {
    const Identity found = identify(file, path);
    if (found.kind != AssetKind::image && found.kind != AssetKind::unknown) {
      const Error error = found.is_not("an image");
      throw kind_by_name(path) == AssetKind::image ? error.hint("give it the right extension") : error;
    }
  }
  return decode_sprite(std::move(file), file_extension(path), warnings, loader.workers,
                       {[&] { return palette_for_spr(loader, path, options); }, options.frame,
                        options.as_stored, options.layers});
}

Sprite load_sprite(Loader& loader, const std::string& path, const ImageReadOptions& options) {
  return loader.parse(path, [&](Bytes file, Diagnostics& warnings) {
    return decode_image_file(loader, path, options, std::move(file), warnings);
  });
}

Image load_image(Loader& loader, const std::string& path, ImageReadOptions options) {
  options.frame = 0;
  return std::move(load_sprite(loader, path, options).frames.front().image);
}

std::shared_ptr<const Image> load_shared_image(Loader& loader, const std::string& path,
                                               ImageReadOptions options) {
  // What an SPR shows depends on another file too.
  if (file_extension(path) == ".spr" || !options.layers.only.empty() || !options.layers.hidden.empty())
    return std::make_shared<const Image>(load_image(loader, path, options));
  options.frame = 0;
  return loader.parse(path, [&](Bytes file, Diagnostics& warnings) {
    const std::string key =
        fmt::format("image {} {} {}", hash_of(file).hex(), file_extension(path), options.as_stored);
    const auto found =
        std::static_pointer_cast<const SharedImage>(loader.files.shared_values().find_or_make(key, [&] {
          const auto made = std::make_shared<SharedImage>();
          made->image = std::move(
              decode_image_file(loader, path, options, std::move(file), made->warnings).frames.front().image);
          return SharedValues::Value{made, sizeof *made + made->image.bytes().size()};
        }));
    warnings.add(found->warnings);
    return std::shared_ptr<const Image>(found, &found->image);
  });
}

std::unique_ptr<RowSource> open_rows(Loader& loader, const std::string& path, const ImageReadOptions& options,
                                     std::string_view* format) {
  return loader.parse(path, [&](Bytes file, Diagnostics& warnings) -> std::unique_ptr<RowSource> {
    const ImageFormat* const found = image_format_of(file, file_extension(path));
    const std::string_view name = found != nullptr ? found->name : "";
    if (format != nullptr) *format = name;
    if (name == "png")
      return shared_png_rows(loader.files, path, open_png_rows(path, std::move(file), warnings));
    ImageReadOptions first = options;
    first.frame = 0;
    Sprite sprite = decode_image_file(loader, path, first, std::move(file), warnings);
    return rows_of(std::make_shared<const Image>(std::move(sprite.frames.front().image)));
  });
}

std::unique_ptr<RowSource> open_png_rows(const std::string& path, Bytes file, Diagnostics& warnings) {
  return rows_in_file(path, in_file(path, [&] { return open_png(std::move(file), warnings); }));
}

std::optional<std::string> palette_beside(Files& files, const std::string& spr_path) {
  const std::string stem = file_stem(spr_path);
  for (const std::string& name : {stem, series_name(stem)}) {
    for (const char* extension : {".pal", ".PAL"}) {
      std::string path = join_path(parent_folder(spr_path), name + extension);
      if (files.is_file(path)) return path;
    }
  }
  return std::nullopt;
}

void save_png(Files& files, Workers& workers, const std::string& path, const Image& image,
              Compression compression) {
  files.write(path, encode_png(image, compression, workers));
}

void save_png(Files& files, Workers& workers, const std::string& path, RowSource& rows,
              Compression compression) {
  if (compression != Compression::fast) {
    const Size size = rows.layout().size;
    if (size.area() > limits::image_pixels) {
      throw Error(
          fmt::format(
              "{}x{} is over the limit of {} pixels that --compression small and smallest hold at once",
              size.w, size.h, limits::image_pixels))
          .in(path)
          .hint("use --compression fast");
    }
    save_png(files, workers, path, collect_rows(rows, workers), compression);
  } else {
    copy_rows(rows, *png_sink(files, path, rows.layout(), compression), workers);
  }
}

std::unique_ptr<RowSink> png_sink(Files& files, const std::string& path, const ImageLayout& layout,
                                  Compression compression) {
  return png_writer(layout, compression, files.create(path));
}

std::unique_ptr<RowSource> open_heightmap_rows(Loader& loader, const std::string& path, int max_side,
                                               bool normalize) {
  std::unique_ptr<RowSource> rows = open_rows(loader, path);
  in_file(path, [&] { check_heightmap_size(rows->layout().size, max_side); });
  if (!normalize) return rows;
  Diagnostics warnings;
  rows = normalized_rows(collect_rows(*rows, loader.workers), warnings);
  loader.diagnostics.add_for_file(path, warnings);
  return rows;
}

}  // namespace scanloom
