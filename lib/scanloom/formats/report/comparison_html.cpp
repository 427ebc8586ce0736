#include "scanloom/formats/report/comparison_html.hpp"

#include <fmt/core.h>

#include "scanloom/base/base64.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/formats/markup.hpp"

namespace scanloom {

// CMake embeds report.css and report.js.
extern const std::string_view report_css;
extern const std::string_view report_js;

namespace {

constexpr std::string_view page_controls = R"html(<div id="controls" hidden>
<input id="filter" type="search" placeholder="Filter by name" aria-label="Filter by name" size="16">
<label><input type="radio" name="view" value="side" checked>Side by side</label>
<label><input type="radio" name="view" value="swipe">Swipe</label>
<label><input type="radio" name="view" value="blink">Blink</label>
<label>Zoom <select id="zoom"><option value="0">Fit</option><option>1</option><option>2</option><option>4</option>
<option>8</option><option>16</option><option>32</option></select></label></div>)html";

// The legend's colours are those of ops/compare/difference_picture.hpp.
constexpr std::string_view page_footer =
    R"html(<footer><span id="probe"></span><span id="legend"><i style="background:#ff0040"></i>colour
<i style="background:#a020ff"></i>index <i style="background:#ff9600"></i>only before
<i style="background:#00aa46"></i>only after <i style="background:#d7ebff"></i>ignored</span></footer>)html";

std::string html_list(std::string_view kind, const std::vector<std::string>& lines) {
  if (lines.empty()) return "";
  std::string html = fmt::format(R"(<ul class="{}">)", kind);
  for (const std::string& line : lines) html += "<li>" + escape_markup(line) + "</li>";
  return html + "</ul>\n";
}

std::string html_figure(std::string_view side, const ReportPicture& picture) {
  const std::string size =
      picture.whole == Size{} ? "none" : fmt::format("{}x{}", picture.whole.w, picture.whole.h);
  const std::string image =
      picture.png.empty()
          ? ""
          : fmt::format(
                R"(<img loading="lazy" alt="{}" style="--w:{};--h:{}" src="data:image/png;base64,{}">)", side,
                picture.size.w, picture.size.h, encode_base64(picture.png));
  return fmt::format(
      R"(<figure class="{0}"><figcaption><b>{0}</b> {1}</figcaption><div class="pane"><div class="stage">{2}</div></div></figure>)"
      "\n",
      side, size, image);
}

std::string html_frame(const Comparison& result, const ReportFrame& frame, bool animated) {
  const Rect window = frame.window;
  const Rect box = intersect(result.box, window).moved(Point{} - window.corner());
  std::string html = fmt::format(
      R"(<div class="frame" data-number="{}" data-window="[{},{},{},{}]" data-box="[{},{},{},{}]" style="--w:{};--h:{}">)"
      "\n",
      frame.number, window.x, window.y, window.w, window.h, box.x, box.y, box.w, box.h, window.w, window.h);
  std::vector<std::string> notes;
  if (animated) notes.push_back(fmt::format("Frame {}.", frame.number));
  if (!window.contains(Rect::of(frame.before.whole)) || !window.contains(Rect::of(frame.after.whole))) {
    notes.push_back(fmt::format("Only {}x{} at ({},{}) is shown, to keep this report small.", window.w,
                                window.h, window.x, window.y));
  }
  if (!notes.empty()) html += fmt::format(R"(<p class="note">{}</p>)", join(notes, " "));
  if (result.verdict != Verdict::added) html += html_figure("before", frame.before);
  if (result.verdict != Verdict::missing) html += html_figure("after", frame.after);
  if (result.verdict == Verdict::changed) html += html_figure("difference", frame.difference);
  return html + "</div>\n";
}

std::string html_result(const Comparison& result, const ReportImages& images) {
  std::string html = fmt::format(
      R"(<section class="result" data-status="{0}"><h2><span class="badge">{0}</span> <span class="name">{1}</span></h2>)"
      "\n",
      verdict_name(result.verdict), escape_markup(result.name));
  html += html_list("findings", result.findings) + html_list("why", result.why);
  for (const ReportFrame& frame : images.frames) html += html_frame(result, frame, images.animated);
  if (images.frames_left_out > 0)
    html +=
        fmt::format(R"(<p class="note">Not shown: {}.</p>)", counted(images.frames_left_out, "more frame"));
  if (!images.problem.empty())
    html += fmt::format(R"(<p class="note">No picture: {}</p>)", escape_markup(images.problem));
  return html + "</section>\n";
}

/// A switch for each verdict that occurs, with its count.
std::string html_tallies(const std::vector<Comparison>& results) {
  std::string html;
  for (size_t position = 0; position < verdict_names.size(); ++position) {
    const int64_t count = count_verdict(results, static_cast<Verdict>(position));
    if (count == 0) continue;
    html += fmt::format(
        R"(<label class="badge" data-status="{0}"><input type="checkbox" name="status" value="{0}" checked>{1} {0}</label>)",
        verdict_names.at(position), count);
  }
  return html;
}

std::string html_page_start(const std::vector<Comparison>& results, bool updated) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>Scanloom: {}</title>
<style>{}</style></head>
<body data-view="side"><header><h1>Scanloom</h1><div id="tallies">{}</div>{}</header>
<main>{}
)",
                     summarize_comparisons(results), report_css, html_tallies(results), page_controls,
                     updated ? R"(<p id="updated">These differences were accepted with --update. )"
                               R"(<b>Before</b> shows each golden as it was.</p>)"
                             : "");
}

}  // namespace

void write_comparison_html(const std::vector<Comparison>& results, const std::vector<ReportImages>& pictured,
                           bool updated, const ByteSink& out) {
  out(as_bytes(html_page_start(results, updated)));
  for (size_t position = 0; position < verdict_names.size(); ++position) {
    for (size_t index = 0; index < results.size(); ++index) {
      if (results[index].verdict == static_cast<Verdict>(position))
        out(as_bytes(html_result(results[index], pictured[index])));
    }
  }
  out(as_bytes(fmt::format("</main>{}\n<script>{}</script></body></html>\n", page_footer, report_js)));
}

}  // namespace scanloom
