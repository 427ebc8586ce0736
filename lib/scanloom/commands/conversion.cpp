#include "scanloom/commands/conversion.hpp"

#include <algorithm>
#include <utility>

#include "scanloom/base/hash.hpp"
#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/commands/common_options.hpp"
#include "scanloom/jobs/batch.hpp"
#include "scanloom/load/frames.hpp"
#include "scanloom/load/palettes.hpp"
#include "scanloom/model/json_values.hpp"

namespace scanloom {
namespace {

/// Keys that are mere positions, as some packers write them, make poor file names.
bool has_file_name_key(const Frame& frame) {
  return !frame.name.empty() && !parse_integer(frame.name);
}

}  // namespace

void Conversion::declare(Options& options) {
  options.size("grid", grid, "Cut each picture into cells of this size, numbered by rows from 1");
  sprites.declare(options);
  options.input_path("palette", "FILE", palette_path, "Map the colours onto this palette");
  declare_source_palette(options, read,
                         "The palette of .spr inputs (default --palette, else the .pal beside them)");
  declare_pal_bits(options, read.pal_bits);
  declare_reserve(options, rules.reserved);
  options.choice("dither", rules.dither, {"none", "ordered", "floyd"},
                 "How to mix entries for colours that the palette lacks (default none)");
  options.flag("exact", rules.exact, "Make a pixel that is not on the palette an error");
}

std::string Conversion::load_palettes(Loader& loader) {
  std::optional<Palette> palette;
  if (!palette_path.empty()) {
    palette = load_palette(loader, palette_path, read.pal_bits);
    target.emplace(*palette, rules);
  }
  read.palette =
      read.source_palette.empty() ? palette : load_palette(loader, read.source_palette, read.pal_bits);
  return (palette ? palette_key(*palette) : "") +
         (read.source_palette.empty() ? "" : palette_key(*read.palette)) +
         sprites.prepare(loader, read.pal_bits);
}

void Conversion::check_output(Files& files, const std::string& output,
                              const std::vector<Input>& inputs) const {
  check_one_input_for_file(files, output, inputs);
  if (sprites.splits() && names_a_file(output)) {
    throw Error::usage("-o " + output + " names one file, and each layer or slice gets its own")
        .hint("give a folder");
  }
}

InputFrames Conversion::load(Loader& loader, const Input& input) const {
  InputFrames all{input.path};
  for (SpritePart& part : sprites.load(loader, input.path, read)) {
    all.parts.push_back({part_input(input, part), part.sprite.frames.size()});
    all.plays = part.sprite.plays;
    std::ranges::move(part.sprite.frames, std::back_inserter(all.frames));
  }
  if (all.frames.empty()) throw Error("it holds no frames").in(input.path);
  return all;
}

void InputFrames::take_each(const std::function<void(const Input&, std::vector<Frame>)>& write) {
  auto next = std::make_move_iterator(frames.begin());
  for (const Part& part : parts) {
    const auto first = std::exchange(next, next + static_cast<std::ptrdiff_t>(part.count));
    write(part.input, {first, next});
  }
}

SharedPaletteRules Conversion::own_palette_rules(int bits) const {
  return {.bits = bits,
          .reserved = rules.reserved,
          .for_spr = rules.for_spr,
          .key = key_color(sprites.transparent)};
}

std::string palette_key(const Palette& palette) {
  const ByteView bytes(reinterpret_cast<const uint8_t*>(palette.colors.data()),
                       palette.colors.size() * sizeof(Rgba));
  return hash_of(bytes).hex() + std::to_string(palette.bits);
}

std::string single_path(const std::string& output, const Input& input, std::string_view extension) {
  return names_a_file(output) ? output : output_base(output, input).append(extension);
}

std::vector<std::string> frame_paths(const std::string& output, const Input& input,
                                     const std::vector<Frame>& frames, std::string_view extension,
                                     bool series) {
  const bool to_file = names_a_file(output);
  const std::string base = to_file ? without_extension(output) : output_base(output, input);
  const std::string ending = to_file ? output.substr(base.size()) : std::string(extension);
  const bool by_key = !to_file && std::ranges::all_of(frames, has_file_name_key);
  if (frames.size() == 1 && !series && !by_key) return {base + ending};
  std::vector<std::string> paths;
  for (const Frame& frame : frames) {
    const int number = static_cast<int>(paths.size()) + 1;
    paths.push_back((by_key ? join_path(parent_folder(base), frame.name) : series_stem(base, number)) +
                    ending);
  }
  return paths;
}

void report_frames(const Input& input, const std::vector<Frame>& frames,
                   const std::vector<std::string>& paths, Report& report) {
  if (std::ranges::none_of(frames, [](const Frame& frame) { return frame.anchor || frame.duration > 0; }))
    return;
  if (report.json.find("frames") == nullptr) report.json.add("frames", Json::array());
  Json& list = *report.json.find("frames");
  for (size_t index = 0; index < frames.size(); ++index) {
    const Frame& frame = frames[index];
    list.push(Json::object({{"input", input.path},
                            {"output", paths[std::min(index, paths.size() - 1)]},
                            {"size", to_json(frame.image.size())},
                            {"anchor", frame.anchor ? to_json(*frame.anchor) : Json()},
                            {"duration", frame.duration}}));
  }
}

}  // namespace scanloom
