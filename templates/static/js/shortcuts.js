// Single keys, while no field has the focus. The About page lists them.
import { visit } from "./navigation.js";
import { $, isEmbedded } from "./page.js";
import { changeSpeed, nowPlaying, skip, toggle } from "./player.js";

const PRESSED_BY_SPACE = "button, summary, select, [type=checkbox]";

function typeIn(input) {
  input?.focus();
  input?.select();
}

function playOrPause() {
  if (nowPlaying()) toggle();
  else ($("#moment [data-play]") ?? $("main [data-play]"))?.click();
}

const ACTIONS = {
  "/": () => typeIn($("main .search-box input") ?? $("[data-suggest]")),
  f: () => typeIn($(".tools input")),
  k: playOrPause,
  j: () => skip(-15),
  l: () => skip(15),
  "<": () => changeSpeed(-1),
  ">": () => changeSpeed(1),
  "?": () => isEmbedded || visit(new URL(`${document.documentElement.dataset.root}about#keys`, location)),
};

// A click leaves the focus on a control that nobody means to press again.
let clicked = null;
addEventListener("pointerdown", (event) => (clicked = event.target.closest(PRESSED_BY_SPACE)));

addEventListener("keydown", (event) => {
  if (event.key === "Tab") clicked = null;
  const typing = event.target.closest("input:not([type=range], [type=checkbox]), textarea, select:not(#player *)");
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || typing) return;
  // Space still presses a control that the keyboard reached, and still scrolls a page on which nothing has been played.
  const control = event.target.closest(PRESSED_BY_SPACE);
  const spacePlays = event.key === " " && nowPlaying() && (!control || control === clicked);
  const action = spacePlays ? toggle : ACTIONS[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  action();
});
