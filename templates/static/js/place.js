// Where the reader is on a page: what is in sight and what has the focus. A place is plain data, for the history.
import { $, $$ } from "./page.js";
import { wordAt, wordNumbered } from "./times.js";

const SETTLING_FRAMES = 6;
let frame;

/** A transcript's lines have only estimated heights until they are drawn, so a scroll is repeated as they settle. */
function settle(scroll, frames = SETTLING_FRAMES) {
  cancelAnimationFrame(frame);
  scroll();
  if (frames) frame = requestAnimationFrame(() => settle(scroll, frames - 1));
}

function stopSettling() {
  cancelAnimationFrame(frame);
}

/** Scroll to an element. In a line of the transcript, go on to the very words if they lie below the screen. */
export function reveal(target) {
  target.closest("details")?.setAttribute("open", "");
  settle(() => {
    target.scrollIntoView();
    if (!target.matches("#moment")) return;
    const [ceiling, floor] = [$(".tools").getBoundingClientRect().bottom + 16, innerHeight - $("#player").offsetHeight - 48];
    scrollBy(0, Math.min(target.getBoundingClientRect().top - ceiling, 0)); // The tools grow with what they have to say.
    const words = wordsMeant(target)?.getBoundingClientRect();
    if (words?.bottom > floor) scrollBy(0, words.top - Math.max(ceiling, (ceiling + floor - words.height) / 2));
  }, $(".transcript") ? SETTLING_FRAMES : 0);
}

function wordsMeant(line) {
  const [marked, asked] = [$("mark.current, mark.quoted", line), new URLSearchParams(location.search)];
  if (marked) return marked;
  if (line.dataset.words) return wordNumbered(line, Number(asked.get("w")));
  return asked.has("t") ? wordAt(line, (Number(asked.get("t")) || 0) + 0.01, true) : null;
}

/** In a transcript the place is a line, and elsewhere a distance. */
export function inSight() {
  const lines = $$(".transcript .line");
  const line = lines.findIndex((each) => each.getBoundingClientRect().bottom > 0 && each.checkVisibility());
  return { scroll: scrollY, line, top: lines[line]?.getBoundingClientRect().top };
}

export function scrollBackTo({ scroll, line: at, top }) {
  const line = scroll && $$(".transcript .line")[at];
  if (!line) return settle(() => scrollTo(0, scroll), 0);
  line.closest("details")?.setAttribute("open", "");
  settle(() => scrollBy(0, line.getBoundingClientRect().top - top));
}

/** A menu is closed on the next page, so what is in it counts as its button. */
function controls() {
  return $$("main :is(a[href], button, input:not([type=hidden]), select, summary):not(.menu > div *)");
}

function nameOf(control) {
  return [control.localName, control.name, control.ariaLabel ?? (control.name ? "" : control.textContent)].join();
}

export function focusedControl() {
  const [all, { activeElement }] = [controls(), document];
  const control = activeElement.closest(".menu")?.firstElementChild ?? activeElement;
  if (!all.includes(control)) return null;
  const name = nameOf(control);
  return { name, among: all.filter((each) => nameOf(each) === name).indexOf(control), index: all.indexOf(control) };
}

/** The same control, or if it has gone or been renamed, the one that stands in its place. */
export function controlLike({ name, among, index }) {
  const all = controls();
  return all.filter((each) => nameOf(each) === name)[among] ?? all.slice(index).find((each) => each.checkVisibility());
}

for (const type of ["wheel", "pointerdown", "keydown"]) addEventListener(type, stopSettling, { capture: true, passive: true });
