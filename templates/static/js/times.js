// When each place in a line of the transcript is said, and the other way round.
import { $, lastUpTo } from "./page.js";

/** The line's time map: pairs of (offset in code points, milliseconds), as little-endian uint32 in base64. */
function anchors(line) {
  const bytes = Uint8Array.from(atob(line.dataset.times ?? ""), (character) => character.charCodeAt(0));
  const view = new DataView(bytes.buffer);
  return Array.from({ length: bytes.length / 8 }, (_, at) => [view.getUint32(8 * at, true), view.getUint32(8 * at + 4, true) / 1000]);
}

function interpolate(pairs, from, value) {
  const at = Math.max(lastUpTo(pairs.length, (index) => pairs[index][from], value), 0);
  const [left, right, to] = [pairs[at], pairs[at + 1], 1 - from];
  if (!right || value <= left[from]) return left[to];
  return left[to] + ((right[to] - left[to]) * (value - left[from])) / (right[from] - left[from]);
}

const words = new Intl.Segmenter(undefined, { granularity: "word" });

/** When the word at an offset into a line's text begins, or with `edge` "end", when the one before it ends. */
export function timeAt(line, offset, edge = "start") {
  const [text, pairs] = [$("p", line).textContent, anchors(line)];
  const word = pairs.length && words.segment(text).containing(offset - (edge === "end"));
  if (!word) return Number(line.dataset[edge]);
  return interpolate(pairs, 0, [...text.slice(0, word.index + (edge === "end" ? word.segment.length : 0))].length);
}

/** The word that is being said, as a range. Between words it is null, or with `orGap` the gap. */
export function wordAt(line, time, orGap = false) {
  const [paragraph, pairs] = [$("p", line), anchors(line)];
  if (!pairs.length || !paragraph) return null;
  const text = paragraph.textContent;
  const word = words.segment(text).containing([...text].slice(0, Math.floor(interpolate(pairs, 1, time))).join("").length);
  if (!word || !(word.isWordLike || orGap)) return null;
  return rangeOf(paragraph, word.index, word.segment.length);
}

/** The word that a link's `w` names in an untimed line, as a range. */
export function wordNumbered(line, number) {
  const paragraph = $("p", line);
  const word = [...(paragraph?.textContent.matchAll(/\S+/g) ?? [])][number - line.dataset.words.split(",")[0]];
  return word && rangeOf(paragraph, word.index, word[0].length);
}

function rangeOf(paragraph, offset, length) {
  const range = new Range();
  range.setStart(...placeOf(paragraph, offset));
  range.setEnd(...placeOf(paragraph, offset + length));
  return range;
}

function placeOf(paragraph, offset) {
  const walker = document.createTreeWalker(paragraph, NodeFilter.SHOW_TEXT);
  while (walker.nextNode() && offset > walker.currentNode.length) offset -= walker.currentNode.length;
  return [walker.currentNode, offset];
}
