// The transcript follows the audio, word by word, until the reader scrolls away.
import { $, $$, lastUpTo, onClick, onPage } from "./page.js";
import { audio, nowPlaying, play } from "./player.js";
import { wordAt } from "./times.js";

let transcript = null;
let lines = []; // Those with times, in order of time.
let chapters = [];
let speaking = null;
let following = true;
let ticking;

export function lineAt(time) {
  return lines[Math.max(lastUpTo(lines.length, (at) => Number(lines[at].dataset.start), time), 0)];
}

export function canPlay() {
  return Boolean(transcript?.dataset.audio && lines.length);
}

export function playFrom(time) {
  const { audio: source, episode: page, title, show } = transcript.dataset;
  following = true;
  play({ source, page, title, show }, time);
}

export function stopFollowing() {
  following = false;
}

export function timeInLink(link) {
  const time = new URL(link.getAttribute("href"), location).searchParams.get("t");
  return time === null ? null : Number(time);
}

function isPlayingHere() {
  return canPlay() && nowPlaying()?.page === transcript.dataset.episode;
}

function update() {
  if (!transcript) return;
  const [here, time] = [isPlayingHere(), audio.currentTime];
  const line = here ? lineAt(time + 0.01) : null;
  if (line !== speaking) {
    speaking?.classList.remove("speaking");
    line?.classList.add("speaking");
    speaking = line;
  }
  const word = line && !line.closest("details:not([open])") && wordAt(line, time + 0.01);
  if (word) CSS.highlights?.set("spoken", new Highlight(word));
  else if (!line) CSS.highlights?.delete("spoken");
  const chapter = here ? chapters.findLast(({ start }) => start <= time) : null;
  for (const each of chapters) each.link.ariaCurrent = each === chapter ? "true" : null;
  movePlayhead(here ? time : null);
  $("[data-follow]").hidden = following || !line || audio.paused;
  if (word && following && !audio.paused && getSelection().isCollapsed && !$("textarea", transcript)) keepInSight(word, line);
}

function movePlayhead(time) {
  const playhead = $(".playhead");
  const seconds = Number(playhead?.parentNode.dataset.seconds);
  playhead?.setAttribute("visibility", time !== null && seconds ? "visible" : "hidden");
  if (seconds) for (const end of ["x1", "x2"]) playhead.setAttribute(end, `${100 * Math.min(time / seconds, 1)}%`);
}

function keepInSight(word, line) {
  const { top, bottom } = word.getBoundingClientRect();
  if (top > 100 && bottom < 0.8 * innerHeight) return;
  const isNear = Math.abs(top) < 2 * innerHeight;
  if (!isNear) line.scrollIntoView(); // Heights far from here are only estimates.
  const calm = isNear && !matchMedia("(prefers-reduced-motion: reduce)").matches;
  scrollBy({ top: word.getBoundingClientRect().top - innerHeight / 3, behavior: calm ? "smooth" : "instant" });
}

const title = new IntersectionObserver((changes) => $(".where")?.classList.toggle("needed", !changes.at(-1).isIntersecting));

onPage((event) => {
  title.disconnect();
  if ($(".where")) title.observe($("h1"));
  transcript = $(".transcript");
  lines = $$(".transcript [data-start]").sort((one, other) => one.dataset.start - other.dataset.start);
  chapters = $$(".chapters [data-jump]").map((link) => ({ link, start: timeInLink(link) }));
  speaking = null;
  // A link to one moment must not be dragged off to whatever else is playing.
  const moment = $("#moment");
  if (!event?.detail.stayed) following = !isPlayingHere() || !moment || moment === lineAt(audio.currentTime);
  update();
});

onClick("[data-follow]", () => {
  following = true;
  update();
  if (speaking) $("a", speaking).focus({ preventScroll: true });
});
document.addEventListener("click", (event) => {
  if (event.target.closest("[data-play]")) following = true;
});
for (const type of ["wheel", "touchmove"]) addEventListener(type, stopFollowing, { passive: true });
addEventListener("pointerdown", (event) => event.target === document.documentElement && stopFollowing()); // The scroll bar.
addEventListener("keydown", (event) => /^(Page|Arrow[UD]|Home|End|Tab)/.test(event.key) && stopFollowing());

for (const type of ["play", "pause", "seeking", "emptied"]) {
  audio.addEventListener(type, () => {
    clearInterval(ticking);
    if (!audio.paused) ticking = setInterval(update, 100);
    update();
  });
}
