// Choose a moment in the transcript, by a click or a selection, and take it away as a link, a quotation or a clip.
import { showAddress } from "./navigation.js";
import { $, announce, clock, on, onClick, onPage } from "./page.js";
import { timeAt } from "./times.js";
import { canPlay, lineAt, playFrom, timeInLink } from "./transcript.js";

const CLIP_MARGIN = 0.25;
let quoted = null; // The selection, kept because a tap on a button may clear it.

/** Make a line the moment: the tools move to it, and the address names it. */
export function choose(line, time = null, parameters = {}) {
  line.closest("details")?.setAttribute("open", "");
  const [tools, earlier, top] = [$("[data-tools]"), $("#moment"), line.getBoundingClientRect().top];
  if (earlier) earlier.removeAttribute("id");
  line.id = "moment";
  if (tools.parentNode !== line) line.append(tools);
  tools.hidden = false;
  scrollBy(0, line.getBoundingClientRect().top - top);
  quoted = null;
  const own = new URL($("a", line).href);
  if (time !== null) own.searchParams.set("t", Math.max(Math.ceil(time * 100) / 100, line.dataset.start));
  aimTools(tools, line, own);
  for (const [name, value] of new URLSearchParams(location.search)) {
    if (["q", "colour"].includes(name)) own.searchParams.set(name, value);
  }
  for (const [name, value] of Object.entries(parameters)) own.searchParams.set(name, value);
  showAddress(own);
  carryMoment();
}

function aimTools(tools, line, own) {
  const { id, start, end } = line.dataset;
  const [segment, onward] = tools.querySelectorAll("[data-play]");
  const source = $(".transcript").dataset.audio;
  segment?.setAttribute("href", `${source}#t=${start},${end}`);
  onward?.setAttribute("href", `${source}#t=${own.searchParams.get("t")}`);
  const root = document.documentElement.dataset.root;
  $("[data-clip]", tools)?.setAttribute("href", `${root}api/v1/segments/${id}/audio`);
  $("[data-similar]", tools)?.setAttribute("href", `${root}segments/${id}/similar`);
  $("[data-correct]", tools)?.setAttribute("href", $("a", line).href.replace("#", "&correct=1#"));
  aimMark(...(line.dataset.words?.split(",") ?? [start, end]));
}

/** The owner's form marks this stretch as an ad. */
function aimMark(start, end) {
  const fields = $("[data-mark-ad]")?.elements;
  if (fields) [fields.start.value, fields.end.value] = [start, end];
}

/** The colour switch reloads the page, and must come back to the same moment. */
function carryMoment() {
  const toggle = $(".switch");
  if (!toggle) return;
  const url = new URL(location);
  if (toggle.ariaChecked === "true") url.searchParams.delete("colour");
  else url.searchParams.set("colour", 1);
  toggle.href = url;
}

function linkToMoment() {
  const url = new URL(location);
  const place = url.searchParams.has("t") ? "t" : "w";
  if (quoted) return quoted.link;
  if (!url.searchParams.has(place)) return $("#moment > a").href;
  return `${url.origin}${url.pathname}?${place}=${url.searchParams.get(place)}#moment`;
}

function speakerOf(line) {
  while (line && !line.matches(".turn")) line = line.previousElementSibling;
  return line && $("b", line)?.textContent;
}

function quotation() {
  const line = $("#moment");
  const { title, show, date } = $(".transcript").dataset;
  const { text, speakers, start } = quoted ?? { text: $("p", line).textContent, speakers: [speakerOf(line)], start: line.dataset.start };
  const source = [...speakers, title, show, date, start !== undefined && `at ${clock(start)}`].filter(Boolean);
  return `“${text}”\n— ${source.join(", ")}\n${quoted ? quoted.link : $("a", line).href}`;
}

function takeSelection() {
  const selection = getSelection();
  if (selection.isCollapsed || !selection.toString().trim()) return;
  const range = selection.getRangeAt(0);
  const pieces = [...document.querySelectorAll(".line > p")].filter((each) => range.intersectsNode(each)).map((each) => clipped(range, each));
  const said = pieces.filter(({ text }) => text);
  if (!said.length) return;
  const [first, last] = [said[0], said.at(-1)];
  const link = new URL($("a", first.line).href);
  const timed = "start" in first.line.dataset;
  const start = timed ? timeAt(first.line, range.startContainer, range.startOffset) : undefined;
  if (timed) link.searchParams.set("t", Math.ceil(start * 1000) / 1000);
  choose(last.line, timed && first === last ? start : null);
  const speakers = [...new Set(said.map(({ line }) => speakerOf(line)))];
  const text = said.map(({ line, text }) => (speakers.length > 1 && line.matches(".turn") ? `${speakerOf(line) ?? "–"}: ${text}` : text));
  quoted = { text: text.join(speakers.length > 1 ? "\n" : " "), speakers, start, link: link.href };
  if (!timed) return aimMark(first.line.dataset.words.split(",")[0], last.line.dataset.words.split(",")[1]);
  const [clip, end] = [$("[data-clip]"), timeAt(last.line, range.endContainer, range.endOffset, "end")];
  aimMark(start.toFixed(2), end.toFixed(2));
  if (clip) clip.href = `${clip.dataset.clip}?start=${Math.max(start - CLIP_MARGIN, 0).toFixed(2)}&end=${(end + CLIP_MARGIN).toFixed(2)}`;
}

function clipped(range, paragraph) {
  const part = new Range();
  part.selectNodeContents(paragraph);
  if (paragraph.contains(range.startContainer)) part.setStart(range.startContainer, range.startOffset);
  if (paragraph.contains(range.endContainer)) part.setEnd(range.endContainer, range.endOffset);
  return { line: paragraph.parentNode, text: part.toString().trim() };
}

function caretAt({ clientX, clientY }) {
  const position = document.caretPositionFromPoint?.(clientX, clientY);
  if (position) return [position.offsetNode, position.offset];
  const range = document.caretRangeFromPoint(clientX, clientY);
  return [range.startContainer, range.startOffset];
}

function go(line, time) {
  choose(line, time);
  if (canPlay() && time !== null) playFrom(time);
}

let clicking;
on("click", ".line > p", (event, paragraph) => {
  clearTimeout(clicking);
  if (!getSelection().isCollapsed) return;
  const line = paragraph.parentNode;
  const time = "start" in line.dataset ? timeAt(line, ...caretAt(event)) : null;
  clicking = setTimeout(() => line.isConnected && go(line, time), 200); // A double click selects, and must not play.
});
onClick(".line > a", (link) => go(link.parentNode, timeInLink(link)));
onClick("[data-jump]", (link) => {
  const [time, href] = [timeInLink(link), link.getAttribute("href")];
  const wordOf = (address) => Number(new URL(address, location).searchParams.get("w"));
  const untimed = () => [...document.querySelectorAll(".line > a")].findLast((each) => wordOf(each.href) <= wordOf(href))?.parentNode;
  const line = time === null ? untimed() : (lineAt(time) ?? untimed());
  if (!line) return;
  go(line, "start" in line.dataset ? time : null);
  line.scrollIntoView();
  $("a", line).focus({ preventScroll: true });
});

let selecting;
document.addEventListener("selectionchange", () => {
  clearTimeout(selecting);
  // The tools wait for the mouse, since moving them would shift the text that is being selected.
  const settle = () => ($(".transcript:active") ? (selecting = setTimeout(settle, 100)) : takeSelection());
  if ($(".transcript")) selecting = setTimeout(settle, 150);
});

onClick("[data-copy]", async (button) => {
  const text = button.dataset.copy === "link" ? linkToMoment() : quotation();
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    return prompt("Copy this:", text); // There is no clipboard over plain http.
  }
  announce(`The ${button.dataset.copy} is copied.`);
  button.lastChild.textContent = "Copied";
  setTimeout(() => (button.lastChild.textContent = `Copy ${button.dataset.copy}`), 1500);
});

onPage(() => (quoted = null));
