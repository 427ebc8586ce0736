#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "scanloom/base/limits.hpp"
#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/commands/common_options.hpp"
#include "scanloom/commands/convert/spr_output.hpp"
#include "scanloom/formats/image/c_header.hpp"
#include "scanloom/formats/image/image_formats.hpp"
#include "scanloom/formats/palette/palette_file.hpp"
#include "scanloom/jobs/batch.hpp"
#include "scanloom/ops/palette/remap.hpp"
#include "scanloom/ops/sheet/choose_frames.hpp"
#include "scanloom/ops/sheet/cut.hpp"
#include "scanloom/render/timeline.hpp"

namespace scanloom {
namespace {

std::vector<std::string_view> output_format_names() {
  std::vector<std::string_view> names;
  for (const ImageFormat* format : output_formats()) names.push_back(format->output_name);
  return names;
}

const ImageFormat& chosen_format(const ImageFormat* asked, const std::string& output) {
  const ImageFormat* const named = names_a_file(output) ? output_format_of(file_extension(output)) : nullptr;
  if (named == nullptr) {
    if (asked != nullptr) return *asked;
    if (file_extension(output) == ".r16")
      throw Error::usage(fmt::format("-o {} names raw heights", output))
          .hint("write them with `scanloom heightmap --export r16`");
    if (palette_format_for_extension(file_extension(output)))
      throw Error::usage(fmt::format("-o {} names a palette", output))
          .hint("write it with `scanloom palette`");
    const std::vector<std::string_view> names = output_format_names();
    throw Error::usage(fmt::format("-o {} does not say which format to write", output))
        .hint("add --to with one of " + join({names.begin(), names.end()}, ", "));
  }
  if (asked == nullptr || asked == named) return *named;
  // A mask is a PNG too.
  if (asked->extensions.front().ends_with(file_extension(output))) return *asked;
  throw Error::usage(fmt::format("--to {} does not match -o {}", asked->output_name, output))
      .hint(fmt::format("end the name in {}", asked->extensions.front()));
}

/// Each note lists the names in an input's C headers.
Plan warn_of_alike_headers(Context& context, const std::vector<Note>& notes, bool full_names) {
  std::map<std::string_view, const Note*> first;
  for (const Note& note : notes) {
    for (const std::string_view name : split_words(note.text)) {
      const auto [held, fresh] = first.try_emplace(name, &note);
      if (fresh) continue;
      context.diagnostics.warn(
          fmt::format("{}: its header has the name \"{}\", as has that of {}, so no source can include both; "
                      "rename one{}",
                      note.item, name, held->second->item, full_names ? "" : ", or add --full-names"));
    }
  }
  return {};
}

/// Browsers slow a frame of under 20 ms down to 100. A lone one takes the time that it lacks from the next,
/// and of a run of them some are left out.
std::vector<Frame> at_gif_pace(std::vector<Frame> frames, Diagnostics& warnings) {
  const auto is_quick = [](const Frame& frame) {
    return frame.duration > 0 && frame.duration < shortest_gif_frame;
  };
  const size_t count = frames.size();
  if (count == 1 || std::ranges::none_of(frames, is_quick)) return frames;
  std::vector<Moment> positions(count);
  for (size_t at = 0; at < count; ++at)
    positions[at] = {static_cast<int64_t>(at),
                     frames[at].duration > 0 ? frames[at].duration : default_frame_duration};
  for (size_t at = 0; at < count; ++at) {
    int64_t& next = positions[(at + 1) % count].duration;
    if (!is_quick(frames[at]) || is_quick(frames[(at + count - 1) % count]) || next < 2 * shortest_gif_frame)
      continue;
    next -= shortest_gif_frame - std::exchange(positions[at].duration, shortest_gif_frame);
  }
  std::vector<Frame> kept;
  for (const Moment& shown : gif_moments(positions)) {
    kept.push_back(std::move(frames[shown.time]));
    kept.back().duration = static_cast<int>(shown.duration);
  }
  if (kept.size() == 1)
    warnings.warn(
        "its frames are too quick for a GIF, which shows only one of them; give each 20 ms or more");
  return kept;
}

class ConvertJob : public Job {
 public:
  void declare(Options& options) override {
    options.add_choice("to", output_format_names(), "The format to write (default by -o's extension)",
                       [this](size_t index) { to_ = output_formats()[index]; });
    options.integer("frame", conversion_.read.frame, 0, limits::frames - 1,
                    "Take only this frame, counted from 0");
    conversion_.declare(options);
    options.integer("quality", quality_, 1, 100, "Of JPEG output (default 90)");
    options.integer("planes", encoding_.planes, 1, 8,
                    "Of planar output (default: as many as the palette needs)");
    options.flag("full-names", full_names_,
                 "Name what a C header holds after its path under -o, as hero_idle");
    declare_compression(options, encoding_.compression);
  }

  Plan plan(Context& context) override {
    format_ = &chosen_format(to_, output);
    check_usage();
    warn_of_idle_options(context.diagnostics);
    encoding_.quality = quality_.value_or(encoding_.quality);
    conversion_.rules.for_spr = format_->name == "spr";
    conversion_.rules.translucency =
        format_->alpha == ImageFormat::Alpha::all ? Translucency::keep : Translucency::flatten;
    const std::vector<Input> found = context.files.expand(inputs, is_image_extension);
    conversion_.check_output(context.files, output, found);
    const std::string key = conversion_.load_palettes(context.loader);
    Plan plan = plan_each(
        found, [this](Context& item, const Input& input) { convert(item, input); }, key);
    if (format_->name == "c")
      plan.next = [this](Context& last, const std::vector<Note>& notes) {
        return warn_of_alike_headers(last, notes, full_names_);
      };
    return plan;
  }

  [[nodiscard]] std::string spr_palette() const override { return conversion_.palette_path; }

 private:
  void check_usage() const {
    if (format_->name == "spr") check_spr_usage(conversion_);
    if (full_names_ && format_->name != "c") throw Error::usage("--full-names needs --to c");
    const RemapRules& rules = conversion_.rules;
    const char* idle = rules.exact ? "--exact" : rules.reserved.any() ? "--reserve" : "--dither";
    const bool maps = !conversion_.palette_path.empty() || (format_->needs_indices && !format_->bare_indices);
    if (!maps && (rules.exact || rules.reserved.any() || rules.dither != Dither::none)) {
      throw Error::usage(fmt::format("{} needs --palette", idle)).hint("make one with `scanloom palette`");
    }
  }

  void warn_of_idle_options(Diagnostics& diagnostics) const {
    const auto warn = [&](std::string_view flag, std::string_view format) {
      diagnostics.warn(fmt::format("{} changes nothing, because it is for {} and the output is {}", flag,
                                   format, format_->output_name));
    };
    if (quality_ && format_->name != "jpeg") warn("--quality", "jpg");
    if (encoding_.planes && format_->name != "planar") warn("--planes", "planar");
    if (encoding_.compression != Compression::fast && !format_->extensions.front().ends_with(".png"))
      warn("--compression", "png");
  }

  void convert(Context& context, const Input& input) const {
    if (remap_png_in_bands(context, input)) return;
    InputFrames loaded = conversion_.load(context.loader, input);
    if (format_->name == "spr") {
      convert_to_sprs(context, conversion_, output, std::move(loaded));
      return;
    }
    Diagnostics warnings;
    loaded.frames = on_palette(std::move(loaded.frames), warnings, context.workers);
    loaded.take_each([&](const Input& part, std::vector<Frame> frames) {
      if (conversion_.grid) frames = cut_grid(frames, *conversion_.grid);
      if (format_->name == "gif") frames = at_gif_pace(std::move(frames), warnings);
      write_frames(context, part, {std::move(frames), {}, loaded.plays}, warnings);
    });
    context.diagnostics.add_for_file(input.path, warnings);
  }

  /// A photo is decoded, mapped and encoded at once, and never held whole. False when that cannot be done.
  bool remap_png_in_bands(Context& context, const Input& input) const {
    const bool plain =
        conversion_.sprites.is_plain() && !conversion_.grid && conversion_.read.frame.value_or(0) == 0;
    if (!conversion_.target || !plain || format_->name != "png" || file_extension(input.path) != ".png") {
      return false;
    }
    std::string_view found;
    const std::unique_ptr<RowSource> rows = open_rows(context.loader, input.path, conversion_.read, &found);
    if (found != "png" || !can_remap_in_bands(rows->layout(), *conversion_.target)) return false;
    save_png(context.files, context.workers, single_path(output, input, format_->extensions.front()),
             *remapped_rows(*rows, *conversion_.target), encoding_.compression);
    return true;
  }

  /// On `--palette`, or on one of their own when the format takes no truecolour.
  std::vector<Frame> on_palette(std::vector<Frame> frames, Diagnostics& warnings, Workers& workers) const {
    if (conversion_.target) return remap_frames(std::move(frames), *conversion_.target, warnings, workers);
    const auto is_indexed = [](const Frame& frame) { return frame.image.indexed(); };
    if (!format_->needs_indices || std::ranges::all_of(frames, is_indexed)) return frames;
    if (format_->bare_indices) {
      throw Error(fmt::format("{} holds indices and no palette, and this picture is not indexed",
                              format_->output_name))
          .hint("give --palette; `scanloom palette` makes one");
    }
    const PalettePlan plan(histogram_of(frames, workers), conversion_.own_palette_rules(8));
    if (!plan.fits()) {
      warnings.warn(
          fmt::format("quantised, as there are {}; choose the colours with --palette", plan.demand()));
    }
    return remap_frames(std::move(frames), {plan.make(workers), conversion_.rules}, warnings, workers);
  }

  void write_frames(Context& context, const Input& input, const Sprite& sprite, Diagnostics& warnings) const {
    const std::vector<Frame>& frames = sprite.frames;
    const std::string_view extension = format_->extensions.front();
    const bool in_a_row = format_->bare_indices && names_a_file(output);
    const bool one_file = in_a_row || format_->encode_animation != nullptr;
    const std::vector<std::string> paths =
        one_file ? std::vector{single_path(output, input, extension)}
                 : frame_paths(output, input, frames, extension, conversion_.grid.has_value());
    EncodeOptions options = encoding_;
    for (size_t index = 0; index < paths.size(); ++index) {
      options.name = full_names_ && !names_a_file(output)
                         ? without_extension(context.files.reference(join_path(output, "file"), paths[index]))
                         : file_stem(paths[index]);
      if (format_->name == "c") context.report.note += c_identifier(options.name) + ' ';
      if (format_->encode_animation != nullptr) {
        context.files.write(paths[index], encode_animation(sprite, *format_, warnings));
        continue;
      }
      Bytes file = encode_image(frames[index].image, *format_, options, warnings, context.workers);
      for (size_t next = 1; in_a_row && next < frames.size(); ++next)
        std::ranges::copy(encode_image(frames[next].image, *format_, options, warnings, context.workers),
                          std::back_inserter(file));
      context.files.write(paths[index], file);
    }
    report_frames(input, frames, paths, context.report);
  }

  const ImageFormat* to_ = nullptr;
  const ImageFormat* format_ = nullptr;
  std::optional<int> quality_;
  bool full_names_ = false;
  Conversion conversion_;
  EncodeOptions encoding_;
};

}  // namespace

Command convert_command() {
  return {.name = "convert",
          .summary = "Convert images between formats, or onto a palette",
          .example =
              "scanloom convert art --to png -o build/png\n"
              "scanloom convert photo.jpg -o title.pcx --palette game.pal --dither floyd\n"
              "scanloom convert hero.png -o hero.bin --to rgb565",
          .inputs_name = "INPUT...",
          .inputs_help = "Images, folders or globs; an atlas or tileset .json is cut into its frames",
          .output_help = "A folder, or a file for one input",
          .make = [] { return std::make_unique<ConvertJob>(); }};
}

}  // namespace scanloom
