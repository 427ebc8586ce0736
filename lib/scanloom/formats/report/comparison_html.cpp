#include "scanloom/formats/report/comparison_html.hpp"

#include <fmt/core.h>

#include "scanloom/base/base64.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/formats/markup.hpp"
#include "scanloom/formats/report/comparison_page.hpp"

namespace scanloom {
namespace {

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
                     summarize_comparisons(results), comparison_page_style(), html_tallies(results),
                     comparison_page_controls(),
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
  out(as_bytes(fmt::format("</main>{}\n<script>{}{}</script></body></html>\n", comparison_page_footer(),
                           comparison_page_png_script(), comparison_page_script())));
}

}  // namespace scanloom
