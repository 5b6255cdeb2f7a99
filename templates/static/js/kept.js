// The reader's own list of moments, which stays in their browser.
import { $, $$, announce, clock, download, notify, onClick, stored } from "./page.js";

const COLUMNS = ["text", "speaker", "episode", "show", "date", "start", "link"];

/** Each moment has the COLUMNS, of which speaker, date and start may be null. */
function kept() {
  return stored("localStorage", "kept") ?? [];
}

export function sourceOf({ speaker, episode, show, date, start }) {
  return [speaker, episode, show, date, start !== null && `at ${clock(start)}`].filter(Boolean);
}

/** Keep a moment, or let it go if it is kept. */
export function toggleKept(moment) {
  const others = kept().filter(({ link }) => link !== moment.link);
  const adding = others.length === kept().length;
  if (!stored("localStorage", "kept", adding ? [...others, moment] : others)) {
    return notify("This browser lets the site store nothing more, so the moment is not kept.");
  }
  announce(adding ? "The moment is kept." : "The moment is no longer kept.");
  draw();
}

export function isKept(moment) {
  return kept().some(({ link }) => link === moment.link);
}

function momentOf(button) {
  const moment = JSON.parse(button.dataset.keep);
  return { ...moment, link: new URL(moment.link, location).href };
}

function draw() {
  const links = new Set(kept().map(({ link }) => link));
  for (const button of $$("[data-keep]")) button.ariaPressed = String(links.has(momentOf(button).link));
  for (const part of $$("[data-any-kept]")) part.hidden = !links.size;
}

/** A moment that is let go stays on the page, so that a second press brings it back. */
function itemOf(moment) {
  const item = $("[data-kept-item]").content.cloneNode(true);
  Object.assign($("a", item), { href: moment.link, textContent: moment.episode });
  const parts = sourceOf({ ...moment, episode: null });
  $(".meta", item).append(...parts.map((textContent) => Object.assign(document.createElement("span"), { textContent })));
  $(".speech", item).textContent = moment.text;
  $("[data-keep]", item).dataset.keep = JSON.stringify(moment);
  return item;
}

function asMarkdown(moments) {
  const plain = (text) => text.replace(/[\\`*_[\]<>#|~&]/g, "\\$&");
  const quoted = (moment) => `> “${plain(moment.text).replaceAll("\n", "\n>\n> ")}”`;
  const source = (moment) => `— [${plain(sourceOf(moment).join(", "))}](<${moment.link}>)`;
  return `# Kept moments\n${moments.map((each) => `\n${quoted(each)}\n\n${source(each)}\n`).join("")}`;
}

/** As the server's spreadsheets: a byte order mark for Excel, and an apostrophe before what would run as a formula. */
function asCsv(moments) {
  const cell = (value) => `"${String(value ?? "").replace(/^(\s*[=+\-@＝＋－＠]|[\t\r\n])/, "'$&").replaceAll('"', '""')}"`;
  const rows = [COLUMNS, ...moments.map((moment) => COLUMNS.map((name) => moment[name]))];
  return `\ufeff${rows.map((row) => `${row.map(cell).join(",")}\r\n`).join("")}`;
}

onClick("[data-keep]", (button) => toggleKept(momentOf(button)));
onClick("[data-export]", ({ dataset }) => {
  const [write, type] = dataset.export === "csv" ? [asCsv, "text/csv"] : [asMarkdown, "text/markdown"];
  download(new Blob([write(kept())], { type }), `kept-moments.${dataset.export}`);
});
addEventListener("storage", draw);

// Before the page is scrolled back to its place, which may be far down this list.
document.addEventListener("arrived", () => {
  $("[data-kept]")?.replaceChildren(...kept().map(itemOf));
  $("[data-none-kept]")?.toggleAttribute("hidden", kept().length > 0);
  draw();
});
