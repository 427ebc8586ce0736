#include "scanloom/commands/diff/compare_pair.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>

#include "scanloom/base/limits.hpp"
#include "scanloom/base/path.hpp"
#include "scanloom/load/palettes.hpp"
#include "scanloom/ops/compare/judge.hpp"

namespace scanloom {
namespace {

constexpr size_t most_explained_frames = 3;

/// An SPR holds nothing but indices, and its palette is a file with a verdict of its own.
bool compares_indices_alone(const ComparePair& pair) {
  const bool has_both = pair.has_expected && pair.actual;
  return file_extension(pair.expected) == ".spr" &&
         file_extension(pair.actual.value_or(pair.expected)) == ".spr" &&
         !(has_both && pair.options.rules.colors_only);
}

/// Not so for raw palettes of two formats, nor for SPRs that take their colours from the palettes beside
/// them.
bool same_bytes_mean_the_same(const ComparePair& pair, const std::string& actual) {
  const std::string extension = file_extension(actual);
  return extension == file_extension(pair.expected) && (extension != ".spr" || compares_indices_alone(pair));
}

/// Options that colour an SPR with `palette`, and with a ramp of greys past its end.
ImageReadOptions reading_spr_with(Palette palette) {
  for (int index = palette.size(); index < limits::palette_colors; ++index) {
    const auto level = static_cast<uint8_t>(index);
    palette.colors.push_back({level, level, level});
  }
  return {.palette = std::move(palette)};
}

ComparedFile open_compared(Loader& loader, const ComparePair& pair, const std::string& path, Bytes file,
                           const ImageReadOptions& reading) {
  return pair.content == Content::palettes ? open_as_palette(loader, path, reading.pal_bits)
                                           : open_as_pictures(loader, path, std::move(file), reading);
}

/// The palette file of one side's SPR; empty when none is known.
std::string palette_of_side(Files& files, const ComparePair& pair, const std::string& path) {
  const std::string& shared = path == pair.expected ? pair.expected_palette : pair.actual_palette;
  if (!pair.reading.source_palette.empty()) return pair.reading.source_palette;
  return shared.empty() ? palette_beside(files, path).value_or("") : shared;
}

ImageReadOptions reading_of_side(const ComparePair& pair, const std::string& path) {
  if (compares_indices_alone(pair)) return reading_spr_with({});
  ImageReadOptions reading = pair.reading;
  if (reading.source_palette.empty())
    reading.source_palette = path == pair.expected ? pair.expected_palette : pair.actual_palette;
  return reading;
}

std::array<ComparedFile, 2> open_both(Context& context, const ComparePair& pair,
                                      const std::array<std::string, 2>& paths, std::array<Bytes, 2> bytes) {
  std::array<ComparedFile, 2> opened;
  const auto is_png = [&](size_t side) {
    const ImageFormat* const format = image_format_of(bytes.at(side), file_extension(paths.at(side)));
    return format != nullptr && format->name == "png";
  };
  if (pair.content == Content::pictures && is_png(0) && is_png(1)) {
    auto rows = open_png_pair(std::move(bytes), paths, context.diagnostics, context.workers);
    for (const size_t side : {0, 1}) opened.at(side).frames.push_back({std::move(rows.at(side))});
    return opened;
  }
  std::array<Diagnostics, 2> warnings;
  context.workers.for_each(2, [&](size_t side) {
    Loader loader(context.files, warnings.at(side), context.workers);
    opened.at(side) = open_compared(loader, pair, paths.at(side), std::move(bytes.at(side)),
                                    reading_of_side(pair, paths.at(side)));
  });
  for (const Diagnostics& side : warnings) context.diagnostics.add(side);
  return opened;
}

/// A frame in memory, or an empty picture when the file has no such frame.
Image whole_frame(const ComparedFile& file, int frame, Workers& workers) {
  return frame < std::ssize(file.frames) ? collect_rows(*file.frames[frame].rows, workers) : Image{};
}

Grid<uint8_t> changed_pixels(const OpenPair& files, int frame, const PixelRules& rules, Workers& workers) {
  const Image actual = whole_frame(files.actual, frame, workers);
  const Grid<PixelMark> marks =
      mark_changes(whole_frame(files.expected, frame, workers), actual, rules, actual.size());
  Grid<uint8_t> changed(marks.size());
  std::ranges::transform(marks.cells(), changed.cells().begin(),
                         [](PixelMark mark) { return mark != PixelMark::same; });
  return changed;
}

bool fits_in_memory(const ComparedFile& file) {
  return file.frames[0].rows->layout().size.area() <= limits::image_pixels;
}

std::vector<std::string> explain_pair(Context& context, const ComparePair& pair, std::vector<int> frames) {
  const OpenPair files = open_for_display(context.loader, pair);
  if (!fits_in_memory(files.expected) || !fits_in_memory(files.actual)) return {};
  const bool animated = !frames.empty();
  frames.resize(animated ? std::min(frames.size(), most_explained_frames) : 1);
  std::vector<std::string> why;
  for (const int frame : frames) {
    if (frame >= std::ssize(files.actual.frames)) break;
    const Grid<uint8_t> changed = changed_pixels(files, frame, pair.options.rules, context.workers);
    for (const std::string& line : pair.explain(context, changed, frame))
      why.push_back(animated ? fmt::format("frame {}: {}", frame, line) : line);
  }
  return why;
}

/// Decodes every pixel, so that a damaged file never becomes a golden.
void read_to_the_end(const ComparedFile& file, Workers& workers) {
  for (const ComparedFrame& frame : file.frames) {
    workers.for_each(band_count(frame.rows->layout().size),
                     [&](size_t band) { frame.rows->read_band(static_cast<int>(band)); });
  }
}

Comparison compare_data_pair(Files& files, const ComparePair& pair, const std::string& actual) {
  const DataFile made{actual, files.read(actual)};
  if (!pair.has_expected) {
    check_data(made);
    return {.name = pair.name,
            .verdict = Verdict::added,
            .findings = {"there is no golden yet at " + pair.expected}};
  }
  std::vector<std::string> findings = compare_data({pair.expected, files.read(pair.expected)}, made);
  return {.name = pair.name,
          .verdict = findings.empty() ? Verdict::same : Verdict::changed,
          .findings = std::move(findings)};
}

/// Whether two SPRs with other indices show the same colours, each on its own palette.
bool have_the_same_colors(Context& context, ComparePair pair) {
  pair.options.rules.colors_only = true;
  pair.explain = {};
  Diagnostics not_compared;
  Loader loader(context.files, not_compared, context.workers);
  Context quiet{context.files, loader, context.workers, not_compared, context.report};
  try {
    return compare_pair(quiet, pair).verdict == Verdict::same;
  } catch (const Error&) {
    // A palette is absent or damaged, and the indices have given the verdict.
    return false;
  }
}

}  // namespace

void CompareOptions::declare(Options& options) {
  options.integer("tolerance", rules.tolerance, 0, 255,
                  "Let each channel differ by this many 8-bit levels (default 0)");
  options.integer("max-pixels", max_pixels, 0, std::numeric_limits<int>::max(),
                  "Pass when no more than this many pixels differ (default 0)");
  options.flag("colors-only", rules.colors_only, "Let indexed pictures differ in their indices");
  options.rect("ignore", rules.ignored, "Leave this region out of the comparison");
}

void CompareActions::declare(Options& options) {
  options.output_path("report", "FILE.html", report, "Write a self-contained report with pictures");
  options.output_path("junit", "FILE.xml", junit, "Write the results as JUnit XML");
  options.flag("update", update, "Accept the differences: replace, add and delete golden files");
  options.text("only", "GLOB", only, "Compare and accept only the results whose names match");
}

Comparison compare_pair(Context& context, const ComparePair& pair) {
  if (!pair.actual)
    return {.name = pair.name, .verdict = Verdict::missing, .findings = {"only the golden exists"}};
  if (pair.content == Content::data) return compare_data_pair(context.files, pair, *pair.actual);
  const auto open = [&](Loader& loader, const std::string& path, Bytes file) {
    return open_compared(loader, pair, path, std::move(file), reading_of_side(pair, path));
  };
  if (!pair.has_expected) {
    read_to_the_end(open(context.loader, *pair.actual, context.files.read(*pair.actual)), context.workers);
    return {.name = pair.name,
            .verdict = Verdict::added,
            .findings = {"there is no golden yet at " + pair.expected}};
  }

  const std::array paths{pair.expected, *pair.actual};
  std::array<Bytes, 2> bytes;
  context.workers.for_each(2, [&](size_t side) { bytes.at(side) = context.files.read(paths.at(side)); });
  if (bytes[0] == bytes[1] && same_bytes_mean_the_same(pair, paths[1])) {
    open(context.loader, paths[1],
         std::move(bytes[1]));  // Two copies of a file that is no image must not pass.
    return {pair.name};
  }
  std::array<ComparedFile, 2> opened = open_both(context, pair, paths, std::move(bytes));
  const Compared what = pair.content == Content::palettes ? Compared::palette_entries
                        : compares_indices_alone(pair)    ? Compared::indices_alone
                                                          : Compared::colors;
  Comparison result = judge({std::move(opened[0]), std::move(opened[1])}, what, pair.options.rules,
                            pair.options.max_pixels, context.workers);
  result.name = pair.name;
  if (result.verdict == Verdict::changed && what == Compared::indices_alone &&
      have_the_same_colors(context, pair)) {
    result.renumbered = true;
    result.findings.emplace_back("only the indices changed, which --colors-only allows");
  }
  if (result.verdict == Verdict::changed && result.pixels > 0 && pair.explain && !result.renumbered)
    result.why = explain_pair(context, pair, result.frames);
  return result;
}

std::string palette_of_golden_spr(Files& files, const ComparePair& pair) {
  if (file_extension(pair.expected) != ".spr" || file_extension(pair.actual.value_or("")) != ".spr" ||
      compares_indices_alone(pair))
    return "";
  return normal_path(palette_of_side(files, pair, pair.expected));
}

PixelRules display_rules(const ComparePair& pair) {
  PixelRules rules = pair.options.rules;
  rules.indices_only = compares_indices_alone(pair);
  return rules;
}

OpenPair open_for_display(Loader& loader, const ComparePair& pair) {
  const auto open = [&](const std::string& path) {
    ImageReadOptions reading = reading_of_side(pair, path);
    if (compares_indices_alone(pair)) {
      std::string palette = palette_of_side(loader.files, pair, path);
      if (palette.empty())
        palette = palette_of_side(loader.files, pair,
                                  path == pair.expected ? pair.actual.value_or(path) : pair.expected);
      if (!palette.empty()) reading = reading_spr_with(load_palette(loader, palette, pair.reading.pal_bits));
    }
    return open_compared(loader, pair, path, loader.files.read(path), reading);
  };
  return {pair.has_expected ? open(pair.expected) : ComparedFile{},
          pair.actual ? open(*pair.actual) : ComparedFile{}};
}

}  // namespace scanloom
