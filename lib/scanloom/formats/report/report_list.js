// The list of results: filters, keys, and the command that accepts the ticked ones.
const results = all(".result"), nearby = new Set(), filter = one("#filter");
const shownResults = () => results.filter(result => !result.hidden);

// Without case or accents, which file systems and keyboards compose differently.
const plain = text => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

// Where the part of the page that the header does not cover starts.
function pageEdge() {
  const header = one("header"), covered = getComputedStyle(header).position === "sticky" ? header.offsetHeight : 0;
  document.documentElement.style.scrollPadding = `${covered + 12}px 0 ${one("footer").offsetHeight + 12}px`;
  return covered + 12;
}

// The result that keys act on: the one stepped to while it is in sight, and else the topmost.
let steppedTo;
function currentResult() {
  const edge = pageEdge(), inSight = result => {
    const { top, bottom } = result.getBoundingClientRect();
    return bottom > edge + 2 && top < innerHeight;
  };
  return steppedTo && !steppedTo.hidden && inSight(steppedTo) ? steppedTo : shownResults().find(inSight);
}

function makeCurrent(result) {
  steppedTo?.classList.remove("current");
  steppedTo = result;
  result?.classList.add("current");
}

function goToResult(result) {
  if (!result) return;
  makeCurrent(result);
  layOut(result);
  result.scrollIntoView();
  picturesMoved();
}

function stepToResult(direction, wanted = () => true) {
  const shown = direction > 0 ? shownResults() : shownResults().reverse(), from = currentResult();
  const notReached = direction > 0 && from !== steppedTo && from?.getBoundingClientRect().top > pageEdge() + 2;
  const next = shown.slice(shown.indexOf(from) + (notReached ? 0 : 1)).find(wanted);
  goToResult(next);
  return next;
}

function stepThroughChanges(direction) {
  const from = currentResult();
  makeCurrent(from);
  if (!from || stepToChange(from, direction, false)) return;
  const next = stepToResult(direction, result => changesOf(result).length);
  if (!next) return;
  next.dataset.change = direction > 0 ? -1 : changesOf(next).length;
  stepToChange(next, direction, false);
}

// The current change stays where it is on the screen, or else the current result.
function applyView() {
  const result = currentResult(), change = result && changesOf(result)[result.dataset.change];
  const topOf = element => element?.getBoundingClientRect().top;
  const partInSight = change && topOf(change.part) > pageEdge() - change.part.offsetHeight / 2 &&
      topOf(change.part) < innerHeight && change.part !== shownParts(result)[0];
  const kept = partInSight ? change.part : result, top = topOf(kept), atStart = scrollY === 0 && !partInSight;
  document.body.dataset.view = one("[name=view]:checked").value;
  for (const each of nearby) if (!each.hidden) layOut(each);
  if (kept && !atStart) scrollBy(0, topOf(kept) - Math.max(top, pageEdge() - kept.offsetHeight / 2));
  picturesMoved();
}

function applyFilters() {
  const words = plain(filter.value), statuses = all("[name=status]:checked").map(box => box.value);
  for (const result of results) {
    const named = plain(one(".name", result).textContent).includes(words);
    result.hidden = !named || !statuses.includes(result.dataset.status);
  }
  const count = shownResults().length;
  one("#count").value = count < results.length ? `${count} of ${results.length}` : "";
  one("#nothing").hidden = count > 0 || !results.length;
}

function applyTicks() {
  const words = all(".tick:checked").map(box => box.value);
  one("#ticked").hidden = !words.length;
  one("#ticked span").textContent = `Accept ${words.length} ticked`;
  one("#ticked code").textContent = [document.body.dataset.command, ...words].join(" ");
}

function tick(boxes, checked) {
  for (const box of boxes) box.checked = checked ?? !box.checked;
  applyTicks();
}

// The clipboard's own interface is closed to pages that come by plain HTTP, as from many CI servers.
function copyCommand(button) {
  getSelection().selectAllChildren(button.previousElementSibling);
  button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
  setTimeout(() => button.textContent = "Copy", 1500);
}

// To the next step from the size that the current result's pictures have now.
function stepZoom(direction) {
  const result = currentResult(), part = result && shownParts(result)[0];
  const { zoom = Number(zoomBox.value) || 1, fit = 0 } = part ? viewOf(part) : {};
  const steps = all("option", zoomBox).map(option => Number(option.value)).filter(Boolean);
  const from = Number(zoomBox.value) || zoom;
  const next = direction > 0 ? steps.find(step => step > from) : steps.findLast(step => step < from);
  if (next || (direction < 0 && fit < 1)) zoomBox.value = next ?? 0;
  applyView();
}

function stepView() {
  const buttons = all("[name=view]");
  buttons[(buttons.findIndex(button => button.checked) + 1) % buttons.length].checked = true;
  applyView();
}

const keys = {
  "j": () => stepToResult(1), "k": () => stepToResult(-1),
  "n": () => stepThroughChanges(1), "p": () => stepThroughChanges(-1),
  "+": () => stepZoom(1), "=": () => stepZoom(1), "-": () => stepZoom(-1),
  "0": () => { zoomBox.value = 0; applyView(); },
  "v": stepView,
  "x": () => tick(currentResult() ? all(".tick", currentResult()) : []),
  "/": () => filter.focus(),
};

function pressKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.target === filter) {
    if (event.key === "Enter" || event.key === "Escape") filter.blur();
  } else if (Object.hasOwn(keys, event.key)) {
    event.preventDefault();
    keys[event.key]();
  }
}

function changeControl({ target }) {
  if (target.matches(".tick")) return applyTicks();
  if (target.matches("[name=view], #zoom")) return applyView();
  applyFilters();
  makeCurrent(undefined);
  scrollTo(0, 0);
  picturesMoved();
}

function pressButton({ target }) {
  if (target.matches(".copy")) copyCommand(target);
  if (target.id === "tick-shown") tick(shownResults().flatMap(result => all(".tick", result)), true);
  if (target.id === "untick") tick(all(".tick"), false);
}

function applyControls() {
  applyFilters();
  applyTicks();
  applyView();
}

// Only results near the screen are laid out, so a thousand cost no more than a few.
const watcher = new IntersectionObserver(entries => {
  for (const { target, isIntersecting } of entries) {
    if (isIntersecting) layOut(target);
    nearby[isIntersecting ? "add" : "delete"](target);
  }
}, { rootMargin: "100% 0px" });
for (const result of results.filter(each => one(".frame", each))) {
  addPictureButtons(result);
  watcher.observe(result);
}
for (const control of all("#controls, .copy, .tick, main:has(.tick) #tick-shown")) control.hidden = false;
addEventListener("input", changeControl);
addEventListener("click", pressButton);
addEventListener("resize", applyView);
addEventListener("keydown", pressKey);
// After Back, a browser puts the controls' old values in place only once the page has been shown.
addEventListener("pageshow", () => setTimeout(applyControls));
applyControls();
