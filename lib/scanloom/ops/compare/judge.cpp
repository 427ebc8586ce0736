#include "scanloom/ops/compare/judge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>
#include <optional>

#include "scanloom/base/text.hpp"
#include "scanloom/ops/palette/swatch.hpp"

namespace scanloom {
namespace {

/// Such as "frame 2" or "frames 0, 1, 5 and 12 more".
std::string frame_list(const std::vector<int>& frames) {
  std::vector<std::string> numbers(frames.size());
  std::ranges::transform(frames, numbers.begin(), [](int frame) { return std::to_string(frame); });
  return (frames.size() == 1 ? "frame " : "frames ") + listed(numbers, 8);
}

/// The frames that both files have, and in which `property` differs.
template <typename Property>
std::vector<int> frames_differing_in(const ComparedFile& expected, const ComparedFile& actual,
                                     Property property) {
  std::vector<int> frames;
  for (int frame = 0; frame < std::min(std::ssize(expected.frames), std::ssize(actual.frames)); ++frame) {
    if (property(expected.frames[frame]) != property(actual.frames[frame])) frames.push_back(frame);
  }
  return frames;
}

Size compared_size(const ComparedFrame& frame) {
  return frame.rows->layout().size;
}

/// The differences that no tolerance forgives: size, number of frames or entries, and timing.
std::vector<std::string> shape_findings(const ComparedFile& expected, const ComparedFile& actual) {
  if (expected.palette_entries != actual.palette_entries) {
    return {fmt::format("the number of entries was {} and is {}", expected.palette_entries,
                        actual.palette_entries)};
  }
  std::vector<std::string> findings;
  if (expected.frames.size() != actual.frames.size()) {
    findings.push_back(fmt::format("it had {} and has {}", counted(std::ssize(expected.frames), "frame"),
                                   actual.frames.size()));
  }
  if (const auto resized = frames_differing_in(expected, actual, compared_size); !resized.empty()) {
    const Size before = compared_size(expected.frames[resized[0]]);
    const Size after = compared_size(actual.frames[resized[0]]);
    findings.push_back(fmt::format("the size was {}x{} and is {}x{}", before.w, before.h, after.w, after.h));
  }
  const auto retimed = frames_differing_in(expected, actual, std::mem_fn(&ComparedFrame::duration));
  if (!retimed.empty() && expected.frames.size() > 1 && actual.frames.size() > 1) {
    findings.push_back(fmt::format("the timing differs in {}: frame {} lasted {} ms and lasts {} ms",
                                   frame_list(retimed), retimed[0], expected.frames[retimed[0]].duration,
                                   actual.frames[retimed[0]].duration));
  }
  const auto times = [](int plays) { return plays == 0 ? "for ever" : counted(plays, "time"); };
  if (expected.plays && actual.plays && expected.plays != actual.plays)
    findings.push_back(
        fmt::format("it played {} and plays {}", times(*expected.plays), times(*actual.plays)));
  return findings;
}

/// `frames` are those of an animation that have changes. Without `has_colors`, only indices were compared.
std::vector<std::string> pixel_findings(const PixelChanges& changes, const std::vector<int>& frames,
                                        bool has_colors) {
  const Rect box = changes.box;
  std::string finding = changes.pixels == 1 ? fmt::format("1 pixel differs at ({},{})", box.x, box.y)
                                            : fmt::format("{} pixels differ within {}x{} at ({},{})",
                                                          changes.pixels, box.w, box.h, box.x, box.y);
  if (!frames.empty()) finding += ", in " + frame_list(frames);
  if (!has_colors) return {finding};

  if (changes.largest > 0) finding += ", by up to " + counted(changes.largest, "level");
  std::vector<std::string> findings{finding};
  if (changes.recolored > 0)
    findings.push_back(fmt::format("the palette changed under {}", counted(changes.recolored, "pixel")));
  if (changes.reindexed > 0) {
    findings.push_back(fmt::format("only the index changed in {}, which --colors-only allows",
                                   counted(changes.reindexed, "pixel")));
  }
  return findings;
}

Palette compared_palette(const ComparedFile& file) {
  Palette palette = file.rows(0).layout().palette;
  palette.colors.resize(file.palette_entries);
  return palette;
}

std::string entry_finding(const OpenPair& files, const PixelChanges& changes) {
  const int first = changes.first.y * palette_picture_columns + changes.first.x;
  const std::string entry = fmt::format("entry {} was {} and is {}", first,
                                        color_text(compared_palette(files.expected).colors.at(first)),
                                        color_text(compared_palette(files.actual).colors.at(first)));
  return changes.pixels == 1 ? entry : fmt::format("{} entries differ: {}", changes.pixels, entry);
}

/// Adds up the changes of every frame. A frame that only one file has is all change.
PixelChanges compare_frames(const OpenPair& files, const PixelRules& rules, Workers& workers,
                            std::vector<int>& changed_frames) {
  const size_t count = std::max(files.expected.frames.size(), files.actual.frames.size());
  std::vector<PixelChanges> frames(count);
  workers.for_each(count, [&](size_t index) {
    const int frame = static_cast<int>(index);
    frames[frame] = compare_rows(files.expected.rows(frame), files.actual.rows(frame), rules, workers);
  });
  PixelChanges changes;
  for (size_t frame = 0; frame < count; ++frame) {
    changes.add(frames[frame]);
    if (count > 1 && frames[frame].pixels > 0) changed_frames.push_back(static_cast<int>(frame));
  }
  return changes;
}

/// Two palettes, with the longer cut to the other's length.
OpenPair with_shared_length(const OpenPair& files) {
  std::array palettes{compared_palette(files.expected), compared_palette(files.actual)};
  const int shared = std::min(palettes[0].size(), palettes[1].size());
  for (Palette& palette : palettes) palette.colors.resize(shared);
  return {palette_to_compare(palettes[0]), palette_to_compare(palettes[1])};
}

/// Whether one palette has only black beyond the other: padding, which one format adds and another does not.
bool differ_by_padding(const OpenPair& files) {
  const auto [shared, most] = std::minmax(files.expected.palette_entries, files.actual.palette_entries);
  if (shared == most) return false;
  const Palette longer =
      compared_palette(files.actual.palette_entries == most ? files.actual : files.expected);
  return std::ranges::count(std::span(longer.colors).subspan(shared), Rgba{}) == most - shared;
}

}  // namespace

RowSource& ComparedFile::rows(int frame) const {
  static const std::unique_ptr<RowSource> nothing = rows_of(std::make_shared<const Image>());
  return frame < std::ssize(frames) ? *frames[frame].rows : *nothing;
}

ComparedFrame frame_in_memory(Image image, int duration) {
  return {rows_of(std::make_shared<const Image>(std::move(image))), duration};
}

ComparedFile palette_to_compare(Palette palette) {
  ComparedFile file{{}, palette.size()};
  // The pixels after the last entry are transparent, and a short palette still fills its row.
  while (palette.size() % palette_picture_columns != 0) palette.colors.push_back(clear_color);
  file.frames.push_back(frame_in_memory(palette_swatch(palette, palette_picture_columns, 1)));
  return file;
}

Comparison judge(const OpenPair& files, Compared what, const PixelRules& rules, int max_pixels,
                 Workers& workers) {
  if (differ_by_padding(files)) return judge(with_shared_length(files), what, rules, max_pixels, workers);
  Comparison result;
  const PixelChanges changes = compare_frames(files, rules, workers, result.frames);
  result.pixels = changes.pixels;
  result.box = changes.box;
  result.first = changes.first;
  result.findings = shape_findings(files.expected, files.actual);
  const bool same_shape = result.findings.empty();
  if (!same_shape || changes.pixels > max_pixels) result.verdict = Verdict::changed;
  if (changes.pixels == 0) return result;
  result.renumbered = same_shape && what == Compared::colors && changes.reindexed == changes.pixels;
  if (what != Compared::palette_entries) {
    std::ranges::move(pixel_findings(changes, result.frames, what == Compared::colors),
                      std::back_inserter(result.findings));
  } else if (same_shape) {
    result.findings.push_back(entry_finding(files, changes));
  } else {
    // Entries that were added at the end are one thing, and entries that moved another.
    std::ranges::move(judge(with_shared_length(files), what, rules, 0, workers).findings,
                      std::back_inserter(result.findings));
  }
  return result;
}

}  // namespace scanloom
