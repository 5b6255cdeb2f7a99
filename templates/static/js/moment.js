// Choose a moment in the transcript, by a click or a selection, and take it away as a link, a quotation or a clip.
import { isKept, sourceOf, toggleKept } from "./kept.js";
import { showAddress } from "./navigation.js";
import { $, $$, clock, copy, download, notify, on, onClick, onPage } from "./page.js";
import { reveal } from "./place.js";
import { timeAt } from "./times.js";
import { canPlay, lineAt, playFrom, timeInLink } from "./transcript.js";

const CLIP_MARGIN = 0.25;
const OPENING = /^(\S+\s*){1,3}/u; // Of a quotation, by which its link finds it.
const LONGEST_OPENING = 24;
let quoted = null; // {text, speaker, start, link, isSelected}: the words that the tools act on, if not a whole line.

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
  for (const mark of $$("mark.quoted")) mark.className = "spent"; // Taking it out would disturb a selection.
  const own = new URL($("a", line).href);
  if (time !== null) own.searchParams.set("t", Math.max(Math.ceil(time * 100) / 100, line.dataset.start));
  aimTools(tools, line, own);
  for (const [name, value] of new URLSearchParams(location.search)) {
    if (["q", "colour"].includes(name)) own.searchParams.set(name, value);
  }
  for (const [name, value] of Object.entries(parameters)) own.searchParams.set(name, value);
  showAddress(own);
  carryMoment();
  showIfKept();
}

function aimTools(tools, line, own) {
  const { id, start, end } = line.dataset;
  const [margin] = marginsOf(line);
  aimPlay(own.searchParams.get("t"), ...(margin ? widened(Number(start), Number(end), margin) : [start, end]));
  const root = document.documentElement.dataset.root;
  $("[data-clip]", tools)?.setAttribute("href", `${root}api/v1/segments/${id}/audio`);
  $("[data-similar]", tools)?.setAttribute("href", `${root}segments/${id}/similar`);
  $("[data-correct]", tools)?.setAttribute("href", $("a", line).href.replace("#", "&correct=1#"));
  aimWatch(own.searchParams.get("t"));
  aimMark(...(line.dataset.words?.split(",") ?? [start, end]));
}

/** How far the times of a line's edges, and of its words, may be off because they are estimates. */
function marginsOf(line) {
  return (line.dataset.margins ?? "0,0").split(",").map(Number);
}

function widened(start, end, margin) {
  return [Math.max(start - margin, 0).toFixed(2), (end + margin).toFixed(2)];
}

function aimPlay(onwardFrom, start, end) {
  const [segment, onward] = $$("[data-tools] [data-play]");
  const source = $(".transcript").dataset.audio;
  segment?.setAttribute("href", `${source}#t=${start},${end}`);
  onward?.setAttribute("href", `${source}#t=${onwardFrom}`);
}

/** The video at a time, as a label and an address, if the episode has one. */
function watchAt(time) {
  const link = $("[data-tools] [data-watch]");
  const second = Math.floor(Math.max(Number(time ?? 0) + Number($("#moment")?.dataset.videoShift ?? 0), 0));
  return link && { link, label: `Watch at ${clock(second)}`, href: link.href.replace(/t=\d+s$/, `t=${second}s`) };
}

function aimWatch(time) {
  const watch = watchAt(time);
  if (watch) [watch.link.lastChild.textContent, watch.link.href] = [watch.label, watch.href];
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

/** The chosen words with their source, as kept.js stores them. */
function chosenMoment() {
  const line = $("#moment");
  const { title: episode, show, date } = $(".transcript").dataset;
  const whole = { text: $("p", line).textContent, speaker: speakerOf(line), start: line.dataset.start, link: $("a", line).href };
  const { text, speaker, start, link } = quoted ?? whole;
  return { text, speaker: speaker || null, episode, show, date: date || null, start: start === undefined ? null : Number(start), link };
}

function showIfKept() {
  const button = $("#moment [data-keep-moment]");
  if (button) button.ariaPressed = String(isKept(chosenMoment()));
}

/** The parts of a range that lie in the transcript's text, one a line. */
function piecesOf(range) {
  const pieces = $$(".line > p").filter((each) => range.intersectsNode(each)).map((paragraph) => {
    const part = new Range();
    part.selectNodeContents(paragraph);
    if (paragraph.contains(range.startContainer)) part.setStart(range.startContainer, range.startOffset);
    if (paragraph.contains(range.endContainer)) part.setEnd(range.endContainer, range.endOffset);
    const [whole, before] = [part.toString(), new Range()];
    before.setStart(paragraph, 0);
    before.setEnd(part.startContainer, part.startOffset);
    const offset = before.toString().length + whole.length - whole.trimStart().length;
    return { line: paragraph.parentNode, text: whole.trim(), offset };
  });
  return pieces.filter(({ text }) => text);
}

/** A link that names the words by how they open and how long they are, so that it outlives a new transcript. */
function linkTo(pieces, start) {
  const [{ line, text, offset }] = pieces;
  const link = new URL($("a", line).href);
  if (start === undefined) {
    const wordsBefore = $("p", line).textContent.slice(0, offset).split(/\s+/).length - 1;
    link.searchParams.set("w", Number(link.searchParams.get("w")) + wordsBefore);
  } else link.searchParams.set("t", Math.ceil(start * 1000) / 1000);
  link.searchParams.set("quote", [...text.match(OPENING)[0]].slice(0, LONGEST_OPENING).join("").trim());
  link.searchParams.set("length", [...pieces.map((each) => each.text).join("").replace(/\s/gu, "")].length);
  return link.href;
}

/** Aim the tools at some words. */
function quote(pieces, isSelected) {
  const [first, last] = [pieces[0], pieces.at(-1)];
  const timed = "start" in first.line.dataset;
  const start = timed ? timeAt(first.line, first.offset) : undefined;
  if (isSelected) choose(last.line, timed && first === last ? start : null);
  const speakers = [...new Set(pieces.map(({ line }) => speakerOf(line)))];
  const said = pieces.map(({ line, text }) => (speakers.length > 1 && (line === first.line || line.matches(".turn")) ? `${speakerOf(line) ?? "–"}: ${text}` : text));
  const text = said.join(speakers.length > 1 ? "\n" : " ");
  quoted = { text, speaker: speakers.filter(Boolean).join(", "), start, link: linkTo(pieces, start), isSelected };
  showIfKept();
  if (!timed) return aimMark(first.line.dataset.words.split(",")[0], last.line.dataset.words.split(",")[1]);
  const [clip, end] = [$("[data-clip]"), timeAt(last.line, last.offset + last.text.length, "end")];
  aimWatch(start);
  aimMark(start.toFixed(2), end.toFixed(2));
  const margin = Math.max(marginsOf(first.line)[1], marginsOf(last.line)[1]);
  const [from, until] = widened(start, end, CLIP_MARGIN + margin);
  aimPlay(...(margin ? [from, from, until] : [start, start, end + CLIP_MARGIN]));
  if (clip) clip.href = `${clip.dataset.clip}?start=${from}&end=${until}`;
}

/** The tools follow the selection, and go back to the whole line when it is cleared. */
function takeSelection() {
  const selection = getSelection();
  const pieces = selection.isCollapsed ? [] : piecesOf(selection.getRangeAt(0));
  if (pieces.length) quote(pieces, true);
  else if (quoted?.isSelected) choose($("#moment"));
}

/** How many characters of a paragraph come before the place of a click. */
function offsetAt({ clientX, clientY }, paragraph) {
  const position = document.caretPositionFromPoint?.(clientX, clientY);
  const caret = position ? null : document.caretRangeFromPoint(clientX, clientY);
  const before = new Range();
  before.setStart(paragraph, 0);
  before.setEnd(position?.offsetNode ?? caret.startContainer, position?.offset ?? caret.startOffset);
  return before.toString().length;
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
  const time = "start" in line.dataset ? timeAt(line, offsetAt(event, paragraph)) : null;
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
  reveal(line);
  $("a", line).focus({ preventScroll: true });
});

let selecting;
document.addEventListener("selectionchange", () => {
  clearTimeout(selecting);
  // The tools wait for the mouse, since moving them would shift the text that is being selected.
  const settle = () => ($(".transcript:active") ? (selecting = setTimeout(settle, 100)) : takeSelection());
  if ($(".transcript")) selecting = setTimeout(settle, 150);
});

// A press acts on what is selected at that instant, and must not itself clear it.
for (const type of ["pointerdown", "keydown"]) on(type, "[data-tools]", takeSelection);
on("mousedown", "[data-tools] :is(a, button)", (event) => event.preventDefault());

onClick("[data-tools] [data-copy]", (button) => {
  const moment = chosenMoment();
  const watch = watchAt(moment.start);
  const links = watch ? `${moment.link}\n${watch.label}: ${watch.href}` : moment.link;
  const quotation = `“${moment.text}”\n— ${sourceOf(moment).join(", ")}\n${links}`;
  copy(button.dataset.copy === "link" ? linkToMoment() : quotation, button);
});
onClick("[data-keep-moment]", () => {
  toggleKept(chosenMoment());
  showIfKept();
});

// A download that the server refuses would fail in silence.
onClick("[data-clip]", async (link) => {
  const response = await fetch(link.href).catch(() => null);
  if (!response?.ok) return notify((await response?.json().catch(() => null))?.detail ?? "The clip could not be fetched.");
  download(await response.blob(), response.headers.get("content-disposition").match(/filename="(.+)"/)[1]);
});

// The words that a link has marked are chosen, as they were when it was copied.
onPage(() => {
  quoted = null;
  const [marks, range] = [$$("mark.quoted"), new Range()];
  if (!marks.length) return showIfKept();
  range.setStartBefore(marks[0]);
  range.setEndAfter(marks.at(-1));
  quote(piecesOf(range), false);
});
