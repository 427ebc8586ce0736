"use strict";

// A canvas would give no indices, only 8 bits, and translucent colours rounded by premultiplying. So the page
// decodes a PNG itself when the pointer first rests on it.
function pngChunks(dataUrl) {
  const text = atob(dataUrl.slice(dataUrl.indexOf(",") + 1));
  const bytes = new Uint8Array(text.length), view = new DataView(bytes.buffer), chunks = {};
  for (let i = 0; i < text.length; ++i) bytes[i] = text.charCodeAt(i);
  for (let at = 8; at < bytes.length; at += 12 + view.getUint32(at)) {
    (chunks[text.slice(at + 4, at + 8)] ??= []).push(bytes.subarray(at + 8, at + 8 + view.getUint32(at)));
  }
  return { chunks, width: view.getUint32(16), height: view.getUint32(20), bits: bytes[24], type: bytes[25] };
}

function paeth(left, above, corner) {
  const a = Math.abs(above - corner), b = Math.abs(left - corner), c = Math.abs(left + above - 2 * corner);
  return a <= b && a <= c ? left : b <= c ? above : corner;
}

function unfilter(data, stride, step) {
  for (let row = 0; row < data.length; row += stride) {
    const filter = data[row];
    for (let x = 1; filter && x < stride; ++x) {
      const at = row + x, left = x > step ? data[at - step] : 0, above = row ? data[at - stride] : 0;
      data[at] += filter === 1 ? left : filter === 2 ? above : filter === 3 ? (left + above) >> 1
          : paeth(left, above, row && x > step ? data[at - stride - step] : 0);
    }
  }
}

// Gives a function from a position to { samples: [r, g, b, a], digits, index }, or to null outside the picture.
async function readPng(dataUrl) {
  const { chunks, width, height, bits, type } = pngChunks(dataUrl);
  const channels = [1, 0, 3, 1, 2, 0, 4][type], stride = 1 + Math.ceil(width * channels * bits / 8);
  const inflated = new Blob(chunks.IDAT).stream().pipeThrough(new DecompressionStream("deflate"));
  const data = new Uint8Array(await new Response(inflated).arrayBuffer()), full = 2 ** bits - 1;
  unfilter(data, stride, Math.ceil(channels * bits / 8));
  return (x, y) => {
    if (x < 0 || y < 0 || x >= width || y >= height) return null;
    const sample = channel => {
      const bit = (x * channels + channel) * bits, at = y * stride + 1 + (bit >> 3);
      return bits === 16 ? data[at] << 8 | data[at + 1] : data[at] >> (8 - bits - bit % 8) & full;
    };
    if (type === 3) {
      const index = sample(0), color = chunks.PLTE[0].subarray(3 * index, 3 * index + 3);
      return { samples: [...color, chunks.tRNS?.[0][index] ?? 255], digits: 2, index };
    }
    const color = channels < 3 ? [0, 0, 0] : [0, 1, 2];
    return { samples: [...color.map(sample), channels % 2 ? full : sample(channels - 1)], digits: bits / 4 };
  };
}

const one = (selector, root = document) => root.querySelector(selector);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const results = all(".result"), nearby = new Set(), probe = one("#probe");
const help = "Point at a picture to read a pixel. Keys: j k next and previous, v view, + - zoom.";

function place(element, rect) {
  ["left", "top", "width", "height"].forEach((side, i) => element.style[side] = `calc(${rect[i]}px * var(--zoom))`);
  return element;
}

// A picture's pixel takes a whole number of the screen's, unless the picture has to be reduced to fit.
function layOut(result) {
  const frame = one(".frame:not([hidden])", result), chosen = Number(one("#zoom").value);
  const setting = [chosen, document.body.dataset.view, innerWidth, innerHeight, devicePixelRatio].join();
  if (!frame || frame.dataset.setting === setting) return;
  frame.dataset.setting = setting;
  const [, , w, h] = JSON.parse(frame.dataset.window), box = JSON.parse(frame.dataset.box);
  const room = one(".pane", frame).offsetWidth - 1;
  const dots = (chosen || Math.min(room / w, innerHeight * 0.7 / h, 240 / Math.min(w, h, 240) + 1)) * devicePixelRatio;
  const zoom = (dots < 1 ? dots : Math.floor(dots)) / devicePixelRatio;
  frame.classList.toggle("reduced", dots < 1);
  frame.style.setProperty("--zoom", zoom);
  frame.style.setProperty("--split", `${Math.min(w * zoom, room) / 2}px`);
  if (box[2] && !one(".box", frame)) one(".difference .stage", frame)?.append(place(make("div", { className: "box" }), box));
  for (const pane of box[2] ? all(".pane", frame) : []) {
    pane.scrollTo((box[0] + box[2] / 2) * zoom - pane.clientWidth / 2, (box[1] + box[3] / 2) * zoom - pane.clientHeight / 2);
  }
}

function addFrameButtons(result) {
  const frames = all(".frame", result);
  if (frames.length < 2) return;
  const buttons = frames.map(frame => make("button", { textContent: frame.dataset.number, onclick: () => show(frame) }));
  const show = chosen => {
    frames.forEach((frame, i) => buttons[i].setAttribute("aria-pressed", !(frame.hidden = frame !== chosen)));
    if (nearby.has(result)) layOut(result);
  };
  frames[0].before(make("nav", { ariaLabel: "Frames" }));
  one("nav", result).append(...buttons);
  show(frames[0]);
}

function applyControls() {
  const words = one("#filter").value.toLowerCase(), shown = all("[name=status]:checked").map(box => box.value);
  document.body.dataset.view = one("[name=view]:checked").value;
  for (const result of results) {
    result.hidden = !shown.includes(result.dataset.status) || !one(".name", result).textContent.toLowerCase().includes(words);
  }
  for (const result of nearby) if (!result.hidden) layOut(result);
}

function describePixel(side, pixel) {
  if (!pixel) return [`   ${side} none`];
  const hex = pixel.samples.map(sample => sample.toString(16).padStart(pixel.digits, "0")), swatch = make("i");
  swatch.style.background = "#" + hex.map(digits => digits.slice(0, 2)).join("");
  if (/^f+$/.test(hex[3])) hex.pop();
  return [`   ${side}`, swatch, `#${hex.join("")}${pixel.index === undefined ? "" : ` index ${pixel.index}`}`];
}

// Only the frame under the pointer is kept decoded.
let decoded = {}, latestMove;
async function pointAt(event) {
  latestMove = event;
  for (const mark of all(".pointed")) mark.remove();
  const pane = event.target.closest?.(".pane"), frame = pane?.closest(".frame");
  if (!pane) return probe.replaceChildren(help);
  const stage = one(".stage", pane).getBoundingClientRect(), [left, top, w, h] = JSON.parse(frame.dataset.window);
  const x = Math.floor((event.clientX - stage.left) * w / stage.width);
  const y = Math.floor((event.clientY - stage.top) * h / stage.height);
  if (!pane.closest(".difference")) frame.style.setProperty("--split", `${event.clientX - pane.getBoundingClientRect().left}px`);
  if (x < 0 || y < 0 || x >= w || y >= h) return probe.replaceChildren(help);
  for (const each of all(".stage", frame)) each.append(place(make("div", { className: "pointed" }), [x, y, 1, 1]));
  if (decoded.frame !== frame) {
    const read = image => image ? readPng(image.src) : () => null;
    decoded = { frame, sides: Promise.all([read(one(".before img", frame)), read(one(".after img", frame))]) };
  }
  const [before, after] = await decoded.sides;
  if (latestMove !== event) return;
  probe.replaceChildren(`(${left + x},${top + y})`, ...describePixel("before", before(x, y)), ...describePixel("after", after(x, y)));
}

function scrollTogether({ target }) {
  if (!target.matches?.(".pane")) return;
  for (const pane of all(".pane", target.closest(".frame"))) {
    if (pane !== target) pane.scrollTo(target.scrollLeft, target.scrollTop);
  }
}

function stepToResult(direction) {
  const edge = parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop);
  const shown = results.filter(result => !result.hidden);
  if (direction < 0) shown.reverse();
  shown.find(result => direction * (result.getBoundingClientRect().top - edge) > 2)?.scrollIntoView();
}

function pressKey(event) {
  if (event.target.id === "filter" || event.ctrlKey || event.metaKey || event.altKey) return;
  const zoom = one("#zoom"), views = all("[name=view]"), zoomStep = { "+": 1, "=": 1, "-": -1 }[event.key];
  if (event.key === "j" || event.key === "k") return stepToResult(event.key === "j" ? 1 : -1);
  if (event.key === "v") views[(views.findIndex(view => view.checked) + 1) % views.length].checked = true;
  if (zoomStep) zoom.selectedIndex = Math.min(Math.max(zoom.selectedIndex + zoomStep, 0), zoom.length - 1);
  applyControls();
}

// Only results near the screen are laid out, so a thousand cost no more than a few.
const watcher = new IntersectionObserver(entries => {
  for (const { target, isIntersecting } of entries) {
    if (isIntersecting) layOut(target);
    nearby[isIntersecting ? "add" : "delete"](target);
  }
}, { rootMargin: "100% 0px" });
for (const result of results.filter(each => one(".frame", each))) {
  addFrameButtons(result);
  watcher.observe(result);
}
one("#controls").hidden = false;
probe.append(help);
addEventListener("input", applyControls);
addEventListener("resize", applyControls);
addEventListener("pointermove", pointAt);
addEventListener("scroll", scrollTogether, true);
addEventListener("keydown", pressKey);
applyControls();
