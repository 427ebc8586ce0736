#include "scanloom/commands/diff/compare_plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "scanloom/base/path.hpp"
#include "scanloom/commands/diff/compare_pair.hpp"
#include "scanloom/formats/image/png/png.hpp"
#include "scanloom/formats/report/comparison_html.hpp"
#include "scanloom/formats/report/comparison_json.hpp"
#include "scanloom/formats/report/comparison_junit.hpp"
#include "scanloom/model/pixels.hpp"
#include "scanloom/ops/compare/difference_picture.hpp"

namespace scanloom {
namespace {

constexpr int64_t report_pixel_budget = int64_t{1} << 27;
constexpr int64_t least_result_pixels = 64 * 64;
constexpr int64_t most_result_pixels = 4096 * 4096;
/// Browsers refuse pictures with much longer sides.
constexpr int most_report_side = 16384;
/// Further frames are left out rather than cut smaller than this.
constexpr int64_t least_frame_pixels = 512 * 512;
constexpr size_t most_report_frames = 64;

bool has_report_images(const Comparison& result) {
  return result.verdict != Verdict::same && result.verdict != Verdict::error;
}

/// The part of a picture to show: around the changes if they fit, else around the first of them.
Rect report_window(Size picture, const Comparison& result, int64_t budget) {
  const auto side = static_cast<int64_t>(std::sqrt(static_cast<double>(budget)));
  const auto w =
      static_cast<int>(std::min<int64_t>({picture.w, most_report_side, std::max(side, budget / picture.h)}));
  const auto h = static_cast<int>(std::min<int64_t>({picture.h, most_report_side, budget / w}));
  const Rect box = result.box;
  const bool box_fits = box.w <= w && box.h <= h;
  const Point corner = box_fits ? Point{box.x - (w - box.w) / 2, box.y - (h - box.h) / 2}
                                : Point{result.first.x - w / 2, result.first.y - h / 8};
  return {std::clamp(corner.x, 0, picture.w - w), std::clamp(corner.y, 0, picture.h - h), w, h};
}

Size size_of_frame(const ComparedFile& file, int frame) {
  return file.rows(frame).layout().size;
}

/// The part of a frame inside `window`, read without holding the rest. It is empty when there is none.
Image read_window(const ComparedFile& file, int frame, Rect window, Workers& workers) {
  const Rect area = intersect(window, Rect::of(size_of_frame(file, frame)));
  if (area.empty()) return {};
  RowSource& rows = file.rows(frame);
  Image part(rows.layout().resized(area.size()));
  workers.for_each(band_count({area.w, area.bottom()}), [&](size_t index) {
    const int band = static_cast<int>(index);
    paste(rows.read_band(band), part, Point{0, band * band_rows} - area.corner());
  });
  return part;
}

ReportPicture report_picture(const Image& image, Size whole, Workers& workers) {
  return {image.width() == 0 ? Bytes{} : encode_png(image, Compression::fast, workers), image.size(), whole};
}

ReportFrame report_frame(const OpenPair& files, int frame, const ComparePair& pair, const Comparison& result,
                         int64_t budget, Workers& workers) {
  const Size size_before = size_of_frame(files.expected, frame);
  const Size size_after = size_of_frame(files.actual, frame);
  const Size whole = covering_size(size_before, size_after);
  const Rect window = report_window(whole, result, budget);
  const Image before = read_window(files.expected, frame, window, workers);
  const Image after = read_window(files.actual, frame, window, workers);
  ReportFrame shown{frame, window, report_picture(before, size_before, workers),
                    report_picture(after, size_after, workers)};
  if (result.verdict == Verdict::changed && before.width() + after.width() > 0) {
    const PixelRules rules = pair.options.rules.seen_from(window.corner());
    shown.difference = report_picture(difference_picture(before, after, rules), whole, workers);
  }
  return shown;
}

ReportImages make_report_images(const OpenPair& files, const ComparePair& pair, const Comparison& result,
                                int64_t budget, Workers& workers) {
  const size_t count = std::max(files.expected.frames.size(), files.actual.frames.size());
  std::vector<int> frames = result.frames;
  if (frames.empty()) {
    frames.resize(count);
    std::iota(frames.begin(), frames.end(), 0);
  }
  const Size size =
      covering_size(size_of_frame(files.expected, frames[0]), size_of_frame(files.actual, frames[0]));
  const size_t affordable = std::max<int64_t>(budget / std::min(size.area(), least_frame_pixels), 1);
  const size_t shown = std::min({frames.size(), affordable, most_report_frames});

  ReportImages images{.animated = count > 1, .frames_left_out = static_cast<int>(frames.size() - shown)};
  for (const int frame : std::span(frames).first(shown))
    images.frames.push_back(
        report_frame(files, frame, pair, result, budget / static_cast<int64_t>(shown), workers));
  return images;
}

/// The report's pictures for each result. They share a budget of pixels, so that the report opens however
/// many fail: a picture over its share is cut down to the part around its changes.
std::vector<ReportImages> make_all_report_images(Context& context, const std::vector<ComparePair>& pairs,
                                                 const std::vector<Comparison>& results) {
  const int64_t count = std::max<int64_t>(std::ranges::count_if(results, has_report_images), 1);
  const int64_t budget = std::clamp(report_pixel_budget / count, least_result_pixels, most_result_pixels);
  std::vector<ReportImages> pictured(results.size());
  context.workers.for_each(results.size(), [&](size_t index) {
    if (!has_report_images(results[index])) return;
    Diagnostics warned_already;
    Loader loader(context.files, warned_already, context.workers);
    try {
      const OpenPair files = open_for_display(loader, pairs[index]);
      pictured[index] = make_report_images(files, pairs[index], results[index], budget, context.workers);
    } catch (const Error& error) {
      // A golden that is obsolete or being replaced may be damaged, which changes no verdict.
      pictured[index].problem = error.what();
    }
  });
  return pictured;
}

/// What the items of both rounds share.
struct ComparisonRun {
  std::vector<ComparePair> pairs;
  std::string folder;
  CompareActions actions;
  AfterComparison after;
  /// By pair: what its item threw. A failed item leaves no note, and is never skipped.
  std::vector<std::string> errors;
};

void check_update_keeps_goldens(const std::vector<ComparePair>& pairs) {
  const auto is_image = [](const ComparePair& pair) { return !names_a_palette(pair.expected); };
  const bool expects_images = std::ranges::any_of(pairs, is_image);
  const auto made = [&](const ComparePair& pair) {
    return pair.actual && (is_image(pair) || !expects_images);
  };
  if (std::ranges::any_of(pairs, made)) return;
  throw Error("there is no image to accept, so --update would only delete the goldens")
      .hint("check that the images were made; to be rid of the goldens, delete them yourself");
}

/// When goldens are being accepted, one that cannot be read is one more to replace.
Comparison compare_for_update(Context& context, const ComparePair& pair) {
  try {
    return compare_pair(context, pair);
  } catch (const Error& error) {
    if (lexical_path(error.file()) != lexical_path(pair.expected)) throw;
    ComparePair actual_alone = pair;
    actual_alone.has_expected = false;
    compare_pair(context, actual_alone);
    return {.name = pair.name,
            .verdict = Verdict::changed,
            .findings = {"the golden cannot be read: " + error.message()}};
  }
}

void run_pair_item(Context& context, ComparisonRun& run, size_t index) {
  const ComparePair& pair = run.pairs[index];
  try {
    const Comparison result =
        run.actions.update ? compare_for_update(context, pair) : compare_pair(context, pair);
    if (run.after) run.after(context, pair, result);
    if (result.verdict != Verdict::same || result.pixels > 0)
      context.report.note = encode_comparison(result).dump_line();
  } catch (const Error& error) {
    run.errors[index] = error.what();
    throw;
  }
}

/// `notes` are in the pairs' order. An empty one says that nothing differs.
std::vector<Comparison> results_from_notes(const ComparisonRun& run, const std::vector<Note>& notes) {
  std::vector<Comparison> results;
  auto note = notes.begin();
  for (const ComparePair& pair : run.pairs) {
    if (note == notes.end() || note->item != pair.name) {
      const std::string& error = run.errors[results.size()];
      results.push_back({.name = pair.name,
                         .verdict = Verdict::error,
                         .findings = {error.empty() ? "it could not be compared" : error}});
      continue;
    }
    results.push_back(note->text.empty() ? Comparison{}
                                         : decode_comparison(Json::parse(as_bytes(note->text))));
    results.back().name = pair.name;
    ++note;
  }
  return results;
}

void accept_result(Context& context, const ComparePair& pair, const std::string& folder, Verdict verdict) {
  if (!folder.empty() && !context.files.is_inside(pair.expected, folder)) {
    throw Error(fmt::format("a link leads this out of {}, so --update does not write it", folder))
        .in(pair.expected)
        .hint("remove the link");
  }
  if (pair.actual)
    context.files.replace(pair.expected, context.files.read(*pair.actual));
  else
    context.files.remove(pair.expected);
  const char* done = verdict == Verdict::changed ? "updated"
                     : verdict == Verdict::added ? "added"
                                                 : "deleted";
  context.report.text += fmt::format("{} {}\n", done, pair.expected);
}

std::string failure_message(const ComparePair& pair, const Comparison& result) {
  std::string message =
      fmt::format("{}: {}", pair.actual.value_or(pair.expected), describe_comparison(result));
  for (const std::string& line : result.why) message += "\n  " + line;
  return message;
}

void write_comparison_reports(Context& context, const ComparisonRun& run,
                              const std::vector<Comparison>& results) {
  const CompareActions& actions = run.actions;
  if (!actions.junit.empty())
    context.files.write(actions.junit, as_bytes(encode_junit(results, actions.update)));
  if (!actions.report.empty()) {
    write_comparison_html(results, make_all_report_images(context, run.pairs, results), actions.update,
                          context.files.create(actions.report));
  }
  Json list = Json::array();
  for (const Comparison& result : results) list.push(encode_comparison(result));
  context.report.json.add("results", std::move(list));
  context.report.json.add("updated", actions.update);
}

void conclude_comparisons(Context& context, const ComparisonRun& run,
                          const std::vector<Comparison>& results) {
  write_comparison_reports(context, run, results);
  const bool went_wrong = count_verdict(results, Verdict::error) > 0;
  for (size_t index = 0; index < results.size(); ++index) {
    const Verdict verdict = results[index].verdict;
    const ComparePair& pair = run.pairs[index];
    if (verdict == Verdict::same || verdict == Verdict::error) continue;
    if (!run.actions.update)
      context.report.failures.push_back(failure_message(pair, results[index]));
    else if (verdict == Verdict::missing && went_wrong)
      context.report.text += fmt::format("kept {}, because other files could not be read\n", pair.expected);
    else
      accept_result(context, pair, run.folder, verdict);
  }
  std::string summary = summarize_comparisons(results);
  if (!context.report.failures.empty()) {
    if (!run.actions.report.empty()) summary += "; see " + run.actions.report;
    summary += "; --update accepts the differences";
  } else if (run.actions.update && !went_wrong) {
    summary += "; the goldens now match";
  }
  context.report.text += summary + "\n";
}

}  // namespace

Plan plan_comparisons(Files& files, std::vector<ComparePair> pairs, const std::string& folder,
                      const CompareActions& actions, AfterComparison after) {
  std::erase_if(pairs, [&](const ComparePair& pair) {
    return !pair.actual && !files.is_inside(pair.expected, folder);
  });
  if (actions.update) check_update_keeps_goldens(pairs);
  const size_t count = pairs.size();
  const auto run = std::make_shared<ComparisonRun>(
      ComparisonRun{std::move(pairs), folder, actions, std::move(after), std::vector<std::string>(count)});
  Plan plan;
  for (size_t index = 0; index < count; ++index) {
    const ComparePair& pair = run->pairs[index];
    plan.items.push_back(
        {pair.name, [run, index](Context& context) { run_pair_item(context, *run, index); },
         fmt::format("{}\n{}\n{}", pair.expected, pair.has_expected, pair.actual.value_or(""))});
  }
  plan.next = [run](Context&, const std::vector<Note>& notes) {
    const auto conclude = [run, results = results_from_notes(*run, notes)](Context& context) {
      conclude_comparisons(context, *run, results);
    };
    return Plan{{{"the results", conclude}}};
  };
  return plan;
}

}  // namespace scanloom
