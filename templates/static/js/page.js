// What the other scripts share. Pages come and go under them, so they listen on the document.

export const $ = (selector, within = document) => within.querySelector(selector);
export const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];

/** The page is /embed, in another site's frame. */
export const isEmbedded = "embedded" in document.documentElement.dataset;

export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element && !event.defaultPrevented) handle(event, element);
  });
}

/** A plain click, which is then ours. With a modifier key, it is left to the browser. */
export function onClick(selector, handle) {
  on("click", selector, (event, element) => {
    if (!isPlain(event)) return;
    event.preventDefault();
    handle(element);
  });
}

export function isPlain(event) {
  return !(event.button || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey);
}

/** Now, and after each move to another page. */
export function onPage(handle) {
  document.addEventListener("page", handle);
  queueMicrotask(handle);
}

export function announce(text) {
  $("#announcer").textContent = text;
}

export function noticeOf(kind, text) {
  const role = kind === "failure" ? "alert" : "status";
  return Object.assign(document.createElement("p"), { className: `notice ${kind}`, textContent: text, role });
}

/** Say over the page what went wrong, until it is dismissed or the page is left. Returns the notice. */
export function notify(text) {
  $(".notices")?.remove();
  const [notices, notice] = [$("#notices").content.firstElementChild.cloneNode(true), noticeOf("failure", text)];
  notices.prepend(notice);
  $("main").prepend(notices);
  return notice;
}

/** Copy text, and have the button say so for a moment. */
export async function copy(text, button) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    return prompt("Copy this:", text); // There is no clipboard over plain http.
  }
  announce(`The ${button.dataset.copy} is copied.`);
  button.lastChild.textContent = "Copied";
  setTimeout(() => (button.lastChild.textContent = `Copy ${button.dataset.copy}`), 1500);
}

export function download(blob, name) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export function clock(seconds) {
  const whole = Math.floor(seconds);
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const two = (number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(whole % 60)}`;
}

/** The index of the last item whose key is at most `value`, or -1. */
export function lastUpTo(count, keyAt, value) {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (keyAt(middle) <= value) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** Read a value, after writing it if one is given. Null if there is none, or storage is forbidden or full. */
export function stored(storage, key, value) {
  try {
    if (value !== undefined) window[storage].setItem(`castsearch.${key}`, JSON.stringify(value));
    return JSON.parse(window[storage].getItem(`castsearch.${key}`));
  } catch {
    return null;
  }
}
