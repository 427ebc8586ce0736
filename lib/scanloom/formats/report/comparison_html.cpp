#include "scanloom/formats/report/comparison_html.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scanloom/base/base64.hpp"
#include "scanloom/base/json.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/formats/markup.hpp"
#include "scanloom/model/json_values.hpp"

namespace scanloom {

// CMake embeds these files of this folder.
extern const std::string_view report_css;
extern const std::string_view report_png_js;
extern const std::string_view report_viewer_js;
extern const std::string_view report_list_js;

namespace {

constexpr std::string_view page_controls = R"html(<div id="controls" hidden>
<input id="filter" type="search" placeholder="Filter by name" aria-label="Filter by name" size="16">
<output id="count"></output>
<label><input type="radio" name="view" value="side" checked>Side by side</label>
<label><input type="radio" name="view" value="swipe">Swipe</label>
<label><input type="radio" name="view" value="blink">Blink</label>
<label>Zoom <select id="zoom"><option value="0">Fit</option><option>1</option><option>2</option><option>4</option>
<option>8</option><option>16</option><option>32</option><option>64</option></select></label></div>)html";

// The legend's colours are those of ops/compare/difference_picture.hpp.
constexpr std::string_view page_footer = R"html(<p id="nothing" hidden>Nothing matches.</p></main>
<footer><div id="ticked" hidden><span></span><code></code><button class="copy">Copy</button>
<button id="untick">Clear</button></div>
<span id="probe"></span><span id="legend"><span><i style="background:#ff0040"></i>colour</span>
<span><i style="background:#a020ff"></i>index</span> <span><i style="background:#ff9600"></i>only before</span>
<span><i style="background:#00aa46"></i>only after</span> <span><i style="background:#d7ebff"></i>ignored</span>
</span></footer>)html";

std::string html_list(std::string_view kind, const std::vector<std::string>& lines) {
  if (lines.empty()) return "";
  std::string html = fmt::format(R"(<ul class="{}">)", kind);
  for (const std::string& line : lines) html += "<li>" + escape_markup(line) + "</li>";
  return html + "</ul>\n";
}

/// Nothing for empty text.
std::string html_paragraph(std::string_view kind, std::string_view text) {
  return text.empty() ? "" : fmt::format("<p class=\"{}\">{}</p>\n", kind, escape_markup(text));
}

std::string html_command(std::string_view command) {
  return fmt::format(R"(<code>{}</code><button class="copy" hidden>Copy</button>)", escape_markup(command));
}

std::string html_image(std::string_view attributes, const ReportPicture& picture) {
  if (picture.png.empty()) return "";
  return fmt::format(R"(<img loading="lazy" {} style="--w:{};--h:{}" src="data:image/png;base64,{}">)",
                     attributes, picture.size.w, picture.size.h, encode_base64(picture.png));
}

std::string html_figure(std::string_view side, const ReportPicture& picture,
                        const ReportPicture& marks = {}) {
  const std::string size =
      picture.whole == Size{} ? "none" : fmt::format("{}x{}", picture.whole.w, picture.whole.h);
  return fmt::format(
      R"(<figure class="{0}"><figcaption><b>{0}</b> {1}</figcaption><div class="pane"><div class="stage">{2}{3}</div></div></figure>)"
      "\n",
      side, size, html_image(fmt::format(R"(alt="{}")", side), picture),
      html_image(R"(alt="" class="marks")", marks));
}

std::string area_text(Rect area) {
  return fmt::format("{}x{} at ({},{})", area.w, area.h, area.x, area.y);
}

std::string html_part(const Comparison& result, const ReportPart& part) {
  const Rect window = part.window;
  Json regions = Json::array();
  for (const ReportRegion& region : part.regions) {
    regions.push(
        Json::object({{"box", to_json(intersect(region.box, window).moved(Point{} - window.corner()))},
                      {"focus", to_json(region.focus - window.corner())},
                      {"text", area_text(region.box) + ", " + counted(region.pixels, "pixel")}}));
  }
  std::string html =
      fmt::format(R"(<div class="part" data-window="{}" data-regions="{}" style="--w:{};--h:{}">)"
                  "\n",
                  to_json(window).dump_line(), escape_markup(regions.dump_line()), window.w, window.h);
  if (!window.contains(Rect::of(part.before.whole)) || !window.contains(Rect::of(part.after.whole)))
    html += html_paragraph("note", "The part " + area_text(window));
  if (result.verdict != Verdict::added) html += html_figure("before", part.before);
  if (result.verdict != Verdict::missing) html += html_figure("after", part.after);
  if (result.verdict == Verdict::changed)
    html += html_figure("difference", part.difference, part.coarse_marks);
  return html + "</div>\n";
}

std::string retiming_text(const ReportRetiming& change) {
  return fmt::format("{} ms before, {} ms after", change.before, change.after);
}

std::string html_frame(const Comparison& result, const ReportImages& images, const ReportFrame& frame) {
  std::vector<std::string> notes;
  if (images.animated) {
    const auto change = std::ranges::find(images.retimed, frame.number, &ReportRetiming::frame);
    notes.push_back(fmt::format("Frame {}{}.", frame.number,
                                change == images.retimed.end() ? "" : ": " + retiming_text(*change)));
  }
  if (frame.pixels_left_out > 0) {
    notes.push_back(fmt::format(
        "To keep this report small, {} of the {} changed pixels are not shown. The largest change "
        "that is cut or left out is {}.",
        frame.pixels_left_out, frame.pixels, area_text(frame.region_left_out)));
  }
  std::string html = fmt::format(R"(<div class="frame" data-number="{}" data-changes="{}">)", frame.number,
                                 frame.region_count);
  html += html_paragraph("note", join(notes, " "));
  for (const ReportPart& part : frame.parts) html += html_part(result, part);
  return html + "</div>\n";
}

std::string html_images(const Comparison& result, const ReportImages& images) {
  constexpr size_t most_durations = 16;
  std::vector<std::string> durations;
  durations.reserve(images.retimed.size());
  for (const ReportRetiming& change : images.retimed)
    durations.push_back(fmt::format("frame {} from {} to {} ms", change.frame, change.before, change.after));
  std::string html = durations.size() < 2
                         ? ""
                         : html_paragraph("durations", "Durations: " + listed(durations, most_durations));
  for (const ReportFrame& frame : images.frames) html += html_frame(result, images, frame);
  if (images.frames_left_out > 0)
    html += html_paragraph("note", "Not shown: " + counted(images.frames_left_out, "more frame") + ".");
  return html + html_paragraph("note", images.problem.empty() ? "" : "No picture: " + images.problem);
}

std::string html_result(const Review& review, const Comparison& result, const ReportImages& images) {
  const bool open = result.differs() && !result.accepted && !review.build_failed;
  std::string html =
      fmt::format(R"(<section class="result" data-status="{0}"><h2><span class="badge">{0}</span> )",
                  verdict_name(result.verdict));
  if (review.updating && result.verdict != Verdict::same)
    html += result.accepted ? R"(<span class="badge accepted">accepted</span> )"
                            : R"(<span class="badge">not accepted</span> )";
  html += fmt::format("<span class=\"name\">{}</span></h2>\n", escape_markup(result.name));
  if (result.sources)
    html += html_paragraph(
        "sources", fmt::format("{} {}.", result.verdict == Verdict::missing ? "No longer made" : "Changed",
                               describe_sources(result)));
  html += html_list("findings", result.findings);
  if (constexpr size_t most_unfolded = 4; !result.why.empty()) {
    html += fmt::format("<details{}><summary>Drawn there now</summary>{}</details>\n",
                        result.why.size() <= most_unfolded ? " open" : "", html_list("why", result.why));
  }
  html += html_images(result, images);
  if (open) {
    const std::string tick = fmt::format(R"(<input type="checkbox" class="tick" value="{}" hidden>)",
                                         escape_markup(Review::only(result)));
    html += fmt::format("<p class=\"accept\"><label>{}Accept</label>{}</p>\n", review.takes_only ? tick : "",
                        html_command(review.command_for(result)));
  }
  return html + "</section>\n";
}

/// A switch for each verdict that occurs, with its count.
std::string html_tallies(const std::vector<Comparison>& results) {
  std::string html;
  for (size_t position = 0; position < verdict_names.size(); ++position) {
    const int64_t count = count_verdict(results, static_cast<Verdict>(position));
    if (count == 0) continue;
    html += fmt::format(
        R"(<label class="badge" data-status="{0}"><input type="checkbox" name="status" value="{0}" checked>{1} {0}{2}</label>)",
        verdict_names.at(position), count,
        static_cast<Verdict>(position) == Verdict::error && count > 1 ? "s" : "");
  }
  return html;
}

/// What was accepted, or else how to accept and reject.
std::string html_banner(const Review& review) {
  const int64_t failed = std::ssize(review.results) - count_verdict(review.results, Verdict::same);
  const int64_t accepted = std::ranges::count(review.results, true, &Comparison::accepted);
  if (review.build_failed)
    return R"(<p class="notice">The build failed, so no golden can be accepted or has been touched. Fix the errors first.</p>)";
  if (review.updating && failed > 0) {
    return fmt::format(R"(<p id="updated">--update accepted {} of {}{}.{}</p>)", accepted,
                       counted(failed, "result"),
                       accepted < failed ? fmt::format(", and refused {}", failed - accepted) : "",
                       accepted > 0 ? " <b>Before</b> shows each golden as it was." : "");
  }
  if (std::ranges::none_of(review.results, &Comparison::differs)) return "";
  return fmt::format(
      R"(<div id="how"><p><b>To accept</b> a change, run the command under it where this check ran, and commit the goldens. )"
      R"(<b>To reject</b> it, undo the edit that caused it; no golden has been touched.</p>)"
      R"(<p class="accept">Accept all{}<button id="tick-shown" hidden>Tick all shown</button></p></div>)",
      html_command(review.command + review.chosen));
}

std::string html_page_start(const Review& review) {
  std::string notes;
  for (const std::string& note : review.notes) notes += html_paragraph("notice", note);
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>Scanloom: {}</title>
<style>{}</style></head>
<body data-view="side" data-command="{}"><header><h1>Scanloom</h1><div id="tallies">{}</div>{}</header>
<main>{}{}
)",
                     summarize_comparisons(review.results), report_css, escape_markup(review.command),
                     html_tallies(review.results), page_controls, html_banner(review), notes);
}

}  // namespace

void write_comparison_html(const Review& review, const std::vector<ReportImages>& pictured,
                           const ByteSink& out) {
  out(as_bytes(html_page_start(review)));
  for (size_t position = 0; position < verdict_names.size(); ++position) {
    for (size_t index = 0; index < review.results.size(); ++index) {
      if (review.results[index].verdict == static_cast<Verdict>(position))
        out(as_bytes(html_result(review, review.results[index], pictured[index])));
    }
  }
  out(as_bytes(fmt::format("{}\n<script>\"use strict\";{}{}{}</script></body></html>\n", page_footer,
                           report_png_js, report_viewer_js, report_list_js)));
}

bool is_comparison_report(ByteView file) {
  const std::string_view start = as_text(file).substr(0, 512);
  return start.find("<title>Scanloom: ") != std::string_view::npos ||
         start.find("<testsuites name=\"scanloom\"") != std::string_view::npos;
}

}  // namespace scanloom
