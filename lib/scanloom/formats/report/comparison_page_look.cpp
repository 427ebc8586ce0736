#include "scanloom/formats/report/comparison_page.hpp"

namespace scanloom {

std::string_view comparison_page_style() {
  return R"css(
:root { color-scheme: dark; --page: #16181d; --card: #20232b; --line: #363b47; --dim: #a0a8b8; --zoom: 1; }
* { box-sizing: border-box; }
[hidden] { display: none !important; }
html { scroll-padding-top: 64px; }
body { margin: 0; background: var(--page); color: #e8ebf2; font: 14px/20px system-ui, sans-serif; }
header, footer { position: sticky; z-index: 2; display: flex; flex-wrap: wrap; gap: 6px 18px; align-items: center;
  padding: 10px 16px; background: var(--card); }
header { top: 0; border-bottom: 1px solid var(--line); }
footer { bottom: 0; justify-content: space-between; border-top: 1px solid var(--line); color: var(--dim); }
main { min-height: calc(100vh - 92px); padding: 12px 16px; }
h1 { margin: 0; font-size: 16px; }
h2 { display: inline; font-size: 15px; overflow-wrap: anywhere; }
#tallies, #controls { display: flex; flex-wrap: wrap; gap: 6px 8px; align-items: center; }
#controls { margin-left: auto; gap: 6px 14px; }
label { cursor: pointer; white-space: nowrap; }
input, select, button { font: inherit; accent-color: #8ab4ff; }
input[type=checkbox], input[type=radio] { margin: 0 5px 0 0; vertical-align: -2px; }
#updated { margin: 0 0 12px; padding: 8px 12px; border-radius: 6px; background: #1f3a5c; }

[data-status=error] { --status: #d9a1ff; }
[data-status=changed] { --status: #ff8593; }
[data-status=new] { --status: #8ab4ff; }
[data-status=missing] { --status: #ffc069; }
[data-status=same] { --status: #7fd6a0; }
.badge { padding: 1px 8px; border: 1px solid; border-radius: 10px; color: var(--status); font-size: 12px; }
.result { margin-bottom: 12px; padding: 10px 12px; border-left: 3px solid var(--status); border-radius: 6px;
  background: var(--card); content-visibility: auto; contain-intrinsic-size: auto 380px; }
.result[data-status=same] { margin-bottom: 2px; padding-block: 3px; contain-intrinsic-size: auto 22px; }
.result[data-status=same] h2 { font-size: 14px; font-weight: normal; }
ul { margin: 4px 0; padding: 0; list-style: none; overflow-wrap: anywhere; }
.findings, .note, figcaption { color: var(--dim); }
.why { padding-left: 10px; border-left: 2px solid var(--line); }
.note { grid-area: 1 / 1 / 2 / -1; margin: 0; }
nav { display: flex; flex-wrap: wrap; gap: 4px; margin: 6px 0; }
nav button[aria-pressed=true] { background: #8ab4ff; color: #000; }

.frame { display: grid; grid-template-columns: repeat(3, minmax(0, 1fr)); gap: 2px 10px; margin-top: 6px; }
figure { grid-row: 2; margin: 0; background: var(--card); }
figcaption b { color: #e8ebf2; text-transform: capitalize; }
.pane { max-height: 70vh; overflow: auto; background: var(--page); cursor: crosshair; }
.stage, img { width: calc(var(--w) * var(--zoom) * 1px); height: calc(var(--h) * var(--zoom) * 1px); }
.stage { position: relative; overflow: hidden; }
img { display: block; image-rendering: pixelated;
  background: repeating-conic-gradient(#4a4e58 0 25%, #3a3e47 0 50%) 0 0 / 16px 16px; }
.reduced img { image-rendering: auto; }
.box, .pointed { position: absolute; pointer-events: none; }
.box { outline: 1px dashed #ff0040; outline-offset: 3px; }
.pointed { outline: 1px solid #fff; box-shadow: 0 0 0 2px #000; }

/* Swipe and blink lay the after picture over the before picture. */
body:not([data-view=side]) [data-status=changed] .frame { grid-template-columns: repeat(2, minmax(0, 1fr)); }
body:not([data-view=side]) [data-status=changed] :is(.before, .after) { grid-column: 1; }
[data-view=swipe] [data-status=changed] .after { position: relative; clip-path: inset(0 0 0 var(--split)); }
[data-view=swipe] [data-status=changed] .after::after { content: ""; position: absolute; width: 2px;
  inset: 0 auto 0 var(--split); background: #fff; pointer-events: none; }
[data-view=swipe] [data-status=changed] .after figcaption { padding-left: calc(var(--split) + 8px);
  white-space: nowrap; overflow: hidden; }
[data-view=blink] [data-status=changed] .after { position: relative; animation: blink 1s steps(1) infinite; }
@keyframes blink { 50% { opacity: 0; } }
@media (max-width: 700px) { header, footer { position: static; } }

#probe { color: #e8ebf2; font-family: ui-monospace, monospace; white-space: pre-wrap; }
i { display: inline-block; width: 11px; height: 11px; margin: 0 4px -1px 10px; outline: 1px solid var(--dim); }
)css";
}

std::string_view comparison_page_controls() {
  return R"html(<div id="controls" hidden>
<input id="filter" type="search" placeholder="Filter by name" aria-label="Filter by name" size="16">
<label><input type="radio" name="view" value="side" checked>Side by side</label>
<label><input type="radio" name="view" value="swipe">Swipe</label>
<label><input type="radio" name="view" value="blink">Blink</label>
<label>Zoom <select id="zoom"><option value="0">Fit</option><option>1</option><option>2</option><option>4</option>
<option>8</option><option>16</option><option>32</option></select></label></div>)html";
}

// The legend's colours are those of ops/compare/difference_picture.hpp.
std::string_view comparison_page_footer() {
  return R"html(<footer><span id="probe"></span><span id="legend"><i style="background:#ff0040"></i>colour
<i style="background:#a020ff"></i>index <i style="background:#ff9600"></i>only before
<i style="background:#00aa46"></i>only after <i style="background:#d7ebff"></i>ignored</span></footer>)html";
}

}  // namespace scanloom
