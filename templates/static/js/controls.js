// Small manners: menus that close, files that can be dropped, notices that leave, and the theme.
import { $, $$, copy, on, onClick, onPage } from "./page.js";

const NOTICE_SECONDS = 6;
let usingPointer = false;

for (const type of ["click", "focusin"]) {
  document.addEventListener(type, (event) => {
    for (const menu of $$(".menu[open]")) {
      // A click on a menu's blank space moves the focus to <main>, which is not leaving it.
      const left = !menu.contains(event.target) && (type === "click" || !event.target.matches("main"));
      if (left || (type === "click" && event.target.closest("[download]"))) menu.open = false;
    }
  });
}
on("keydown", ".menu[open]", (event, menu) => {
  if (event.key !== "Escape") return;
  menu.open = false;
  $("summary", menu).focus();
});

// A long menu narrows as its field is typed in. Enter takes the only choice left, or else filters by what was typed.
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
on("input", "[data-narrow]", (_, field) => {
  const typed = plain(field.value.trim());
  for (const choice of $$("li", field.closest(".menu"))) choice.hidden = !plain($("span", choice).textContent).includes(typed);
});
on("keydown", "[data-narrow]", (event, field) => {
  const left = $$("li:not([hidden])", field.closest(".menu"));
  if (event.key !== "Enter" || left.length !== 1) return;
  event.preventDefault();
  $("a", left[0]).click();
});

on("change", "[data-send-on-change] :is(select, [type=checkbox])", (_, field) => {
  // Arrow keys change a closed select at every step, so the keyboard uses the form's button.
  if (usingPointer) field.form.requestSubmit();
});
addEventListener("pointerdown", () => (usingPointer = true));
addEventListener("keydown", () => (usingPointer = false));

on("dragover", ".drop", (event, zone) => {
  event.preventDefault();
  zone.classList.add("over");
});
on("dragleave", ".drop", (_, zone) => zone.classList.remove("over"));
on("drop", ".drop", (event, zone) => {
  event.preventDefault();
  zone.classList.remove("over");
  $("input", zone).files = event.dataTransfer.files;
});

onClick("[data-dismiss]", (button) => button.parentNode.remove());

onClick(".copyable [data-copy]", (button) => copy($("code", button.parentNode).textContent, button));

onClick("[data-switch-theme]", () => {
  const { dataset } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  dataset.theme = (dataset.theme ?? system) === "dark" ? "light" : "dark";
  // Choosing the system's own theme goes back to following it.
  const seconds = dataset.theme === system ? 0 : 365 * 24 * 3600;
  document.cookie = `castsearch_theme=${dataset.theme}; path=${dataset.root}; max-age=${seconds}; samesite=lax`;
});

// Artwork that fails to load gives way to the show's initial.
addEventListener("error", (event) => event.target.matches?.(".artwork img") && event.target.remove(), true);

onPage(() => {
  for (const image of $$(".artwork img")) if (image.complete && !image.naturalWidth) image.remove();
  const notices = $(".notices:not(:has(.failure, .note))");
  setTimeout(() => notices?.remove(), 1000 * NOTICE_SECONDS);
});
