#include "scanloom/commands/palette/palette_inputs.hpp"

#include <map>
#include <numeric>

#include "scanloom/base/path.hpp"
#include "scanloom/commands/conversion.hpp"
#include "scanloom/formats/sheet/atlas_json.hpp"
#include "scanloom/formats/sheet/tile_sheet_json.hpp"
#include "scanloom/load/palettes.hpp"

namespace scanloom {
namespace {

/// A picture with one pixel for each entry, so that a palette file is counted like any other input.
Image row_of_entries(const Palette& palette) {
  Image row({{palette.size(), 1}, PixelKind::indexed, 8, palette});
  std::iota(row.bytes().begin(), row.bytes().end(), 0);
  return row;
}

/// The colours of a truecolour row of squares that are opaque and all different, as palette sites offer.
std::optional<Palette> entries_of_strip(const Image& image) {
  const int side = image.height();
  if (image.width() % side != 0 || image.width() / side > 256) return std::nullopt;
  Palette strip;
  for (int x = 0; x < image.width(); x += side) {
    const Rgba color = image.color_at({x, 0});
    if (color.a != 255 || std::ranges::count(strip.colors, color) > 0) return std::nullopt;
    strip.colors.push_back(color);
  }
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < image.width(); ++x) {
      if (image.color_at({x, y}) != strip.colors[x / side]) return std::nullopt;
    }
  }
  return strip;
}

/// A large truecolour PNG is counted as it is decoded. False for any other file.
bool count_in_bands(Loader& loader, const std::string& path, const PaletteReading& reading,
                    ColorCounter& counter) {
  if (reading.transparent || file_extension(path) != ".png") return false;
  ImageFormat found = ImageFormat::png;
  const std::unique_ptr<RowSource> rows = open_rows(loader, path, reading.read, &found);
  const ImageLayout& layout = rows->layout();
  if (found != ImageFormat::png || layout.kind == PixelKind::indexed || band_count(layout.size) == 1)
    return false;
  counter.add(*rows, loader.workers);
  return true;
}

bool is_sheet_json(Loader& loader, const std::string& path) {
  return file_extension(path) == ".json" && loader.parse(path, [](const Bytes& bytes, Diagnostics&) {
    const Json document = Json::parse(bytes);
    return is_tile_sheet(document) || is_atlas_json(document);
  });
}

std::vector<Frame> frames_or_entries(Loader& loader, const std::string& path, const ImageReadOptions& read) {
  if (!is_sheet_json(loader, path)) {
    if (const std::optional<Palette> listed = load_unless_image(loader, path, read.pal_bits))
      return {{row_of_entries(*listed)}};
  }
  return load_some_frames(loader, path, read);
}

/// Counts a file's colours, and returns its entries if it has such.
std::optional<Palette> count_input(Loader& loader, const std::string& path, const PaletteReading& reading,
                                   ColorCounter& counter) {
  if (count_in_bands(loader, path, reading, counter)) return std::nullopt;
  const std::vector<Frame> frames = with_key_applied(frames_or_entries(loader, path, reading.read),
                                                     reading.transparent, path, loader.diagnostics);
  for (const Frame& frame : frames) counter.add(frame.image);
  if (share_one_palette(frames)) return frames.front().image.palette();
  return frames.size() == 1 ? entries_of_strip(frames.front().image) : std::nullopt;
}

/// What the inputs had to say, kept in their order whichever thread was first.
class InputRemarks {
 public:
  void add(size_t input, std::vector<std::string> warnings, std::optional<Error> error) {
    const std::lock_guard lock(mutex_);
    if (!warnings.empty()) warnings_[input] = std::move(warnings);
    if (error) errors_.emplace(input, std::move(*error));
  }

  void deliver(Diagnostics& diagnostics) const {
    for (const auto& [input, warnings] : warnings_) {
      for (const std::string& warning : warnings) diagnostics.warn(warning);
    }
    if (errors_.empty()) return;
    if (errors_.size() == 1) throw errors_.begin()->second;
    std::string message = std::to_string(errors_.size()) + " inputs cannot be read, so no palette is made:";
    for (const auto& [input, error] : errors_) message.append("\n  ").append(error.what());
    throw Error(message);
  }

 private:
  std::mutex mutex_;
  std::map<size_t, std::vector<std::string>> warnings_;
  std::map<size_t, Error> errors_;
};

}  // namespace

PaletteInputs read_palette_inputs(Context& context, const std::vector<Input>& inputs,
                                  const PaletteReading& reading) {
  ColorCounter counter(reading.translucency);
  InputRemarks remarks;
  std::optional<Palette> only_entries;
  context.workers.for_each(inputs.size(), [&](size_t index) {
    Diagnostics warnings;
    Loader loader(context.files, warnings, context.workers);
    std::optional<Error> failure;
    try {
      std::optional<Palette> entries = count_input(loader, inputs[index].path, reading, counter);
      if (inputs.size() == 1) only_entries = std::move(entries);
    } catch (const Error& error) {
      failure = error.in(inputs[index].path);
    }
    remarks.add(index, warnings.warnings(), std::move(failure));
  });
  remarks.deliver(context.diagnostics);
  return {counter.total(), std::move(only_entries)};
}

}  // namespace scanloom
