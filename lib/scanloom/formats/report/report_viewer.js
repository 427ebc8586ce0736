// The pictures of one result: zoom, the place in view, its frames and changes, and the pixel under the pointer.
const one = (selector, root = document) => root.querySelector(selector);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const probe = one("#probe"), zoomBox = one("#zoom");
const help = matchMedia("(pointer: coarse)").matches ? "Tap a picture to read a pixel."
    : "Point to read a pixel. Keys: j k result, n p change, x tick, v view, + - 0 zoom, / filter.";

// By part: its `regions`, the `region` in view, the `centre` that the user has scrolled to, its `zoom`, the zoom at
// which it would `fit`, and the `setting` that it was laid out for.
const views = new WeakMap();
function viewOf(part) {
  if (!views.has(part)) {
    const regions = JSON.parse(part.dataset.regions);
    views.set(part, { regions, region: regions[0], area: JSON.parse(part.dataset.window) });
  }
  return views.get(part);
}

const shownParts = result => all(".frame:not([hidden]) .part", result);

function place(element, rect) {
  ["left", "top", "width", "height"].forEach((side, i) => element.style[side] = `calc(${rect[i]}px * var(--zoom))`);
  return element;
}

// The middle of the region if all of it fits in the pane, and else one of its changed pixels.
function placeToShow({ region, centre, zoom }, pane) {
  if (centre || !region) return centre ?? [0, 0];
  const [x, y, w, h] = region.box, fits = w * zoom <= pane.clientWidth && h * zoom <= pane.clientHeight;
  return fits ? [x + w / 2, y + h / 2] : region.focus.map(position => position + 0.5);
}

function scrollPanes(part) {
  const view = viewOf(part), panes = all(".pane", part), [x, y] = placeToShow(view, panes[0]);
  for (const pane of panes) pane.scrollTo(x * view.zoom - pane.clientWidth / 2, y * view.zoom - pane.clientHeight / 2);
  view.scrolled = [panes[0].scrollLeft, panes[0].scrollTop];
}

function scrollTogether(pane) {
  const part = pane.closest(".part"), view = viewOf(part), [left, top] = view.scrolled ?? [0, 0];
  if (Math.abs(pane.scrollLeft - left) + Math.abs(pane.scrollTop - top) < 1) return;
  view.scrolled = [pane.scrollLeft, pane.scrollTop];
  view.centre = [pane.scrollLeft + pane.clientWidth / 2, pane.scrollTop + pane.clientHeight / 2]
      .map(position => position / view.zoom);
  for (const other of all(".pane", part)) if (other !== pane) other.scrollTo(...view.scrolled);
}

function outlineRegions(part) {
  const { regions, region } = viewOf(part);
  for (const box of all(".box", part)) box.remove();
  for (const each of regions) {
    const box = make("div", { className: each === region ? "box current" : "box" });
    one(".difference .stage", part).append(place(box, each.box));
  }
}

// A picture's pixel takes a whole number of the screen's, unless the picture has to be reduced to fit.
function layOutPart(part) {
  const view = viewOf(part), chosen = Number(zoomBox.value), [, , w, h] = view.area;
  const setting = [chosen, document.body.dataset.view, innerWidth, devicePixelRatio].join();
  if (view.setting === setting) return;
  view.setting = setting;
  const room = one(".pane", part).offsetWidth - 1;
  const whole = zoom => (zoom * devicePixelRatio < 1 ? zoom : Math.floor(zoom * devicePixelRatio) / devicePixelRatio);
  view.fit = whole(Math.min(room / w, innerHeight * 0.7 / h, 240 / Math.min(w, h, 240) + 1));
  view.zoom = chosen ? whole(chosen) : view.fit;
  if (!chosen) view.centre = undefined;
  part.classList.toggle("reduced", view.zoom < 1);
  part.style.setProperty("--zoom", view.zoom);
  part.style.setProperty("--split", `${Math.min(w * view.zoom, room) / 2}px`);
  outlineRegions(part);
  scrollPanes(part);
}

const layOut = result => shownParts(result).forEach(layOutPart);

// Every change of a result that can be jumped to, through all its frames.
const changesOf = result =>
    all(".part", result).flatMap(part => viewOf(part).regions.map(region => ({ part, region })));

function showFrame(result, chosen) {
  const buttons = all("nav button", result);
  all(".frame", result).forEach((frame, i) => {
    frame.hidden = frame !== chosen;
    buttons[i]?.setAttribute("aria-pressed", !frame.hidden);
  });
  for (const part of shownParts(result)) viewOf(part).setting = undefined;
}

// Makes one change the current one, and returns its part.
function chooseChange(result, position) {
  const changes = changesOf(result), { part, region } = changes[position], label = one(".changes span", result);
  const count = all(".frame", result).reduce((sum, frame) => sum + Number(frame.dataset.changes), 0);
  result.dataset.change = position;
  Object.assign(viewOf(part), { region, centre: undefined });
  showFrame(result, part.closest(".frame"));
  const others = count > changes.length ? ` (the largest of ${count})` : "";
  if (label) label.textContent = `Change ${position + 1} of ${changes.length}${others}: ${region.text}`;
  return part;
}

// False when there is no further change that way.
function stepToChange(result, direction, wraps) {
  const count = changesOf(result).length, next = Number(result.dataset.change) + direction;
  if (!count || (!wraps && (next < 0 || next >= count))) return false;
  const part = chooseChange(result, (next + count) % count);
  layOut(result);
  one(".difference", part).scrollIntoView({ block: "nearest" });
  readPointer();
  return true;
}

function addPictureButtons(result) {
  const frames = all(".frame", result), changes = changesOf(result);
  const chooseFrame = frame => {
    const first = changes.findIndex(change => frame.contains(change.part));
    if (first < 0) showFrame(result, frame);
    else chooseChange(result, first);
    layOut(result);
  };
  if (frames.length > 1) {
    frames[0].before(make("nav", { ariaLabel: "Frames" }));
    one("nav", result).append(...frames.map(
        frame => make("button", { textContent: frame.dataset.number, onclick: () => chooseFrame(frame) })));
  }
  if (changes.length > 1) {
    const step = (textContent, ariaLabel, direction) =>
        make("button", { textContent, ariaLabel, onclick: () => stepToChange(result, direction, true) });
    frames[0].before(make("p", { className: "changes" }));
    one(".changes", result).append(step("‹", "Previous change", -1), step("›", "Next change", 1), make("span"));
  }
  if (changes.length) chooseChange(result, 0);
  else showFrame(result, frames[0]);
}

function describePixel(side, pixel) {
  if (!pixel) return make("span", { textContent: ` ${side} none` });
  const hex = pixel.samples.map(sample => sample.toString(16).padStart(pixel.digits, "0"));
  const text = make("span", { textContent: ` ${side}` }), swatch = make("i");
  swatch.style.background = "#" + hex.map(digits => digits.slice(0, 2)).join("");
  if (/^f+$/.test(hex[3])) hex.pop();
  text.append(swatch, `#${hex.join("")}${pixel.index === undefined ? "" : ` index ${pixel.index}`}`);
  return text;
}

// Only the part under the pointer is kept decoded.
let decoded = {}, pointer, latestReading;

// Reads whatever is under the pointer now, since keys and scrolling move the pictures and not the pointer.
async function readPointer() {
  const reading = latestReading = {};
  const pane = pointer && document.elementFromPoint(pointer.x, pointer.y)?.closest(".pane");
  for (const mark of all(".pointed")) mark.remove();
  if (!pane) return probe.replaceChildren(help);
  const part = pane.closest(".part"), stage = one(".stage", pane).getBoundingClientRect();
  const [left, top, w, h] = viewOf(part).area;
  const x = Math.floor((pointer.x - stage.left) * w / stage.width);
  const y = Math.floor((pointer.y - stage.top) * h / stage.height);
  if (x < 0 || y < 0 || x >= w || y >= h) return probe.replaceChildren(help);
  for (const each of all(".stage", part)) each.append(place(make("div", { className: "pointed" }), [x, y, 1, 1]));
  if (decoded.part !== part) {
    const read = image => image ? readPng(image.src) : () => null;
    decoded = { part, sides: Promise.all([read(one(".before img", part)), read(one(".after img", part))]) };
    probe.replaceChildren("…");
  }
  const [before, after] = await decoded.sides;
  if (latestReading !== reading) return;
  probe.replaceChildren(`(${left + x},${top + y})`, describePixel("before", before(x, y)),
                        describePixel("after", after(x, y)));
}

function movePointer(event) {
  const pane = event.target.closest?.(".pane");
  pointer = { x: event.clientX, y: event.clientY, finger: event.pointerType === "touch" };
  if (pane && !pane.closest(".difference")) {
    const split = Math.min(Math.max(pointer.x - pane.getBoundingClientRect().left, 0), pane.clientWidth);
    pane.closest(".part").style.setProperty("--split", `${split}px`);
  }
  readPointer();
}

// A finger that has been lifted points at nothing once the pictures move.
function picturesMoved() {
  if (pointer?.finger) pointer = undefined;
  readPointer();
}

probe.append(help);
addEventListener("pointerdown", movePointer);
addEventListener("pointermove", movePointer);
addEventListener("scroll", ({ target }) => {
  if (target.matches?.(".pane")) scrollTogether(target);
  picturesMoved();
}, true);
