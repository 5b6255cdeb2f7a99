// A hit's context opens in place. The page holds its own segment, and the neighbours are fetched when first asked for.
import { $ } from "./page.js";

function paragraph({ speaker, text }) {
  const element = Object.assign(document.createElement("p"), { dir: "auto" });
  if (speaker) element.append(Object.assign(document.createElement("b"), { textContent: `${speaker}:` }), " ");
  element.append(text);
  return element;
}

async function addNeighbours({ target: details }) {
  const { context, segment } = details.dataset;
  if (!context || !details.open) return;
  delete details.dataset.context;
  try {
    const { items } = await (await fetch(context)).json();
    const at = items.findIndex((item) => String(item.segment_id) === segment);
    $(".own", details).before(...items.slice(0, at).map(paragraph));
    details.append(...items.slice(at + 1).map(paragraph));
  } catch {
    details.dataset.context = context; // The segment is there to read, and the next opening tries again.
  }
}

document.addEventListener("toggle", addNeighbours, true);
