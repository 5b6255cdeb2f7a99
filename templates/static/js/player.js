// The one player. Any link with data-play starts it, at the times in the link's #t=start,end fragment.
import { $, $$, clock, isEmbedded, on, onClick, onPage, stored } from "./page.js";

const bar = $("#player");
const [scrubber, speed] = [$("input", bar), $("select", bar)];
export const audio = $("audio", bar);

/** {source, page, title, show}, where `page` is the episode's. */
let track = null;
let stopAt = null;
let stopTimer;
let startedBy = null; // The link, by its href, so that it can be found again on a later page.
let ended = false;

export function nowPlaying() {
  return track;
}

export function play(wanted, start, end = null) {
  cue(wanted, start, end);
  resume();
}

export function toggle() {
  if (!track) return;
  if (!audio.paused) return audio.pause();
  if (audio.error) cue(track, audio.currentTime, stopAt);
  resume();
}

export function skip(seconds) {
  if (track) seek(audio.currentTime + seconds);
}

export function changeSpeed(steps) {
  speed.selectedIndex = Math.min(Math.max(speed.selectedIndex + steps, 0), speed.length - 1);
  applySpeed();
}

function cue(wanted, start, end = null) {
  if (wanted.source !== track?.source || audio.error) audio.src = `${wanted.source}#t=${start}`;
  [track, startedBy, stopAt, ended] = [wanted, null, end, false];
  audio.currentTime = start;
  bar.hidden = false;
  $("[data-title]", bar).textContent = track.title;
  if (navigator.mediaSession) navigator.mediaSession.metadata = new MediaMetadata({ title: track.title, artist: track.show });
  draw();
}

function resume() {
  ended = false;
  audio.play().catch(draw); // Why it failed arrives as an error event.
}

function seek(time) {
  if (time >= stopAt) stopAt = null; // Whoever moves past a segment's end wants to hear on.
  ended = false;
  audio.currentTime = Math.max(time, 0);
  draw();
}

/** timeupdate comes four times a second, which would let a word of the next speaker through. */
function watchForTheEnd() {
  clearTimeout(stopTimer);
  if (stopAt === null || audio.paused) return;
  const left = (stopAt - audio.currentTime) / audio.playbackRate;
  if (left > 0.02) return (stopTimer = setTimeout(watchForTheEnd, 1000 * Math.min(left, 1)));
  [stopAt, ended, startedBy] = [null, true, null];
  audio.pause();
}

function state() {
  if (audio.error) {
    const ours = new URL(track.source, location).origin === location.origin;
    return `The audio could not be loaded${ours ? "" : " from its publisher"}. Press play to try again.`;
  }
  if (ended) return "End of the segment. Press play to go on.";
  if (!audio.paused && audio.readyState < audio.HAVE_FUTURE_DATA) return "Loading…";
  return stopAt === null ? track.show : `Segment, until ${clock(stopAt)}`;
}

function draw() {
  if (!track) return;
  const [time, length, playing] = [audio.currentTime, audio.duration, !audio.paused && !audio.error];
  const said = $("[data-state]", bar);
  if (said.textContent !== state()) said.textContent = state();
  bar.classList.toggle("failed", Boolean(audio.error));
  $("[data-toggle]", bar).ariaLabel = playing ? "Pause" : "Play";
  $("[data-title]", bar).href = `${track.page}?t=${time.toFixed(1)}#moment`;
  $("[data-length]", bar).textContent = Number.isFinite(length) ? clock(length) : "–:––";
  if (scrubber.matches(":active")) return;
  scrubber.max = Number.isFinite(length) ? length : 0;
  scrubber.value = time;
  scrubber.ariaValueText = $("[data-elapsed]", bar).textContent = clock(time);
}

function markTheLink() {
  for (const link of $$("a[data-play]")) {
    const playing = !audio.paused && !audio.error && link.href === startedBy;
    link.toggleAttribute("data-playing", playing);
    const icon = $("use", link);
    icon.dataset.resting ??= icon.getAttribute("href");
    icon.setAttribute("href", playing ? "#icon-pause" : icon.dataset.resting);
  }
}

function applySpeed() {
  audio.defaultPlaybackRate = audio.playbackRate = stored("localStorage", "speed", Number(speed.value)) ?? Number(speed.value);
}

onClick("a[data-play]", (link) => {
  if (link.href === startedBy && !audio.ended) return toggle();
  const [source, times] = link.getAttribute("href").split("#t=");
  const whereItWas = source === track?.source && !audio.ended ? audio.currentTime : 0; // A link with no times resumes.
  const [start, end = null] = times?.split(",").map(Number) ?? [whereItWas];
  const { play: page, title, show } = link.dataset;
  play({ source, page, title, show }, start, end);
  startedBy = link.href;
  markTheLink();
});
onClick("[data-toggle]", toggle);
onClick("[data-skip]", (button) => skip(Number(button.dataset.skip)));
onClick("[data-close]", () => {
  audio.pause();
  [track, startedBy, bar.hidden] = [null, null, true];
  audio.removeAttribute("src");
  audio.load();
  $("main").focus({ preventScroll: true });
});
on("input", "#player input", () => ($("[data-elapsed]", bar).textContent = clock(scrubber.value)));
on("change", "#player input", () => seek(Number(scrubber.value)));
on("keydown", "#player input", (event) => {
  const seconds = { ArrowLeft: -5, ArrowDown: -5, ArrowRight: 5, ArrowUp: 5 }[event.key];
  if (!seconds) return;
  event.preventDefault();
  skip(seconds);
});
speed.addEventListener("change", applySpeed);

for (const type of ["timeupdate", "durationchange", "play", "pause", "playing", "waiting", "error"]) {
  audio.addEventListener(type, draw);
}
for (const type of ["playing", "timeupdate", "ratechange"]) audio.addEventListener(type, watchForTheEnd);
for (const type of ["play", "pause", "error"]) audio.addEventListener(type, markTheLink);
audio.addEventListener("error", () => audio.pause());
onPage(markTheLink);

navigator.mediaSession?.setActionHandler("seekbackward", () => skip(-15));
navigator.mediaSession?.setActionHandler("seekforward", () => skip(15));

// A reload stops the sound, but the player comes back where it was. What the owner played stays out of a frame.
const place = isEmbedded ? "embeddedTrack" : "track";
addEventListener("pagehide", () => stored("sessionStorage", place, track && { track, time: audio.currentTime, stopAt }));
on("submit", "form[data-native]", () => (track = null)); // Signing out leaves no private title behind.
speed.value = stored("localStorage", "speed") ?? 1;
applySpeed();
const earlier = stored("sessionStorage", place);
if (earlier) cue(earlier.track, earlier.time, earlier.stopAt);
