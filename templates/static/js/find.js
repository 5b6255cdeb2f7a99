// Step through the matches of a find without asking the server again.
import { choose } from "./moment.js";
import { $, $$, on, onClick, onPage } from "./page.js";
import { reveal } from "./place.js";
import { stopFollowing } from "./transcript.js";

let current = 0;
let finding = false;

function markCurrent() {
  for (const mark of $$("mark[data-match]")) mark.classList.toggle("current", Number(mark.dataset.match) === current);
}

function step(by) {
  // A match that a heading or an ad cuts has two marks.
  const marks = $$("mark[data-match]").filter((mark, at, all) => mark.dataset.match !== all[at - 1]?.dataset.match);
  if (!marks.length) return;
  const moment = $("#moment");
  const passed = marks.filter((mark) => moment?.compareDocumentPosition(mark) & Node.DOCUMENT_POSITION_PRECEDING).length;
  const from = current || passed + Number(by < 0);
  current = ((from + by - 1 + marks.length) % marks.length) + 1;
  const mark = marks[current - 1];
  stopFollowing();
  choose(mark.closest(".line"), null, { match: current });
  markCurrent();
  reveal($("#moment"));
  $("[data-tally]").textContent = `${current} of ${marks.length}`;
}

// Before the page is scrolled to the current match.
document.addEventListener("arrived", () => {
  current = Number($(".transcript")?.dataset.match);
  markCurrent();
});
onPage((event) => {
  // A find that was just typed keeps the focus, so that Enter goes on to the next match.
  if (event && finding) $(".tools input")?.focus({ preventScroll: true });
  finding = false;
});

onClick("[data-step]", (link) => step(Number(link.dataset.step)));
on("keydown", ".tools input", (event, input) => {
  if (event.key !== "Enter" || event.isComposing) return;
  finding = input.value !== input.defaultValue;
  if (finding) return;
  event.preventDefault();
  step(event.shiftKey ? -1 : 1);
});
on("keydown", ".switch", (event, link) => {
  if (event.key !== " ") return;
  event.preventDefault();
  link.click();
});
