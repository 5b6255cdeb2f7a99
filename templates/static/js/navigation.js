// Follow links and send forms without leaving the document, so that the player plays on.
import { $, $$, announce, isEmbedded, isPlain, noticeOf, notify } from "./page.js";
import { controlLike, focusedControl, inSight, reveal, scrollBackTo } from "./place.js";

const root = document.documentElement.dataset.root;
let shown = withoutHash(location);
let pending = null;

/** Change the address for a state that the page already shows. */
export function showAddress(url) {
  history.replaceState(history.state, "", url);
  shown = withoutHash(location);
}

/** `returning` is the state of the history entry that the browser has already gone to. */
export async function visit(url, { keepPlace = false, returning = null } = {}) {
  const response = await request("GET", url);
  if (response === "overtaken") return;
  if (!isOurPage(response)) {
    if (!response.status || response.status >= 500) return offerAgain(url, failureOf(response));
    return returning ? location.reload() : location.assign(url);
  }
  const [arrived, from] = [new URL(response.responseURL), location.pathname];
  if (withoutHash(arrived) === withoutHash(url)) arrived.hash = url.hash;
  // A find with no match, for one, has nowhere to go on the page.
  const goesNowhere = url.hash && !response.response.getElementById(url.hash.slice(1));
  const stays = arrived.pathname === from && (keepPlace || goesNowhere);
  if (!returning) addToHistory(arrived);
  show(response.response, returning?.sight ? returning : stays && currentPlace());
}

function failureOf({ status }) {
  return status ? `The server answered with error ${status}.` : "The server could not be reached.";
}

/** The link is the browser's to follow, in case a proxy wants to send it elsewhere to sign in. */
function offerAgain(url, failure) {
  const link = Object.assign(document.createElement("a"), { href: url, target: "_self", textContent: "Try again" });
  link.dataset.native = "";
  notify(failure).append(link);
}

function withoutHash(url) {
  return url.pathname + url.search;
}

/** XMLHttpRequest, since fetch cannot tell how an upload is going. */
function request(method, url, body = null, onProgress = null) {
  pending?.abort();
  const xhr = new XMLHttpRequest();
  pending = method === "GET" ? xhr : null; // A form that has been sent is never cut short.
  xhr.open(method, url);
  xhr.responseType = "document";
  xhr.setRequestHeader("Accept", "text/html");
  if (onProgress) xhr.upload.onprogress = onProgress;
  document.body.classList.add("loading");
  return new Promise((resolve) => {
    xhr.onabort = () => resolve("overtaken");
    xhr.onload = xhr.onerror = () => {
      document.body.classList.remove("loading");
      resolve(xhr);
    };
    xhr.send(body);
  });
}

/** After an upgrade the scripts differ, and the page is loaded afresh. */
function isOurPage(xhr) {
  return xhr.response?.documentElement.dataset?.static === document.documentElement.dataset.static;
}

function addToHistory(url) {
  notePlace();
  history[url.href === location.href ? "replaceState" : "pushState"]({}, "", url);
}

function currentPlace() {
  return { sight: inSight(), focus: focusedControl() };
}

function notePlace() {
  if (shown === withoutHash(location)) history.replaceState(currentPlace(), "");
}

function show(fetched, place) {
  shown = withoutHash(location);
  document.title = fetched.title;
  for (const old of $$("[data-page]", document.head)) old.remove();
  document.head.append(...$$("[data-page]", fetched.head));
  $("#page").replaceWith($("#page", fetched));
  document.dispatchEvent(new Event("arrived"));
  const target = land(place);
  const focus = $("main form [autofocus]") ?? (place?.focus && controlLike(place.focus));
  focus?.focus({ preventScroll: true });
  if (document.activeElement !== focus) focusable(target ?? $("main")).focus({ preventScroll: true });
  announce($(".notices")?.innerText ?? document.title);
  document.dispatchEvent(new CustomEvent("page", { detail: { stayed: Boolean(place) } }));
}

/** Scroll to where the reader was, or else to what the address names, which is returned. */
function land(place) {
  foldOnPhones();
  const target = document.getElementById(location.hash.slice(1)) ?? $("#moment");
  if (target && !place) reveal(target);
  else scrollBackTo(place?.sight ?? { scroll: 0 });
  return target;
}

/** Before any scrolling, since it moves what is below. */
function foldOnPhones() {
  if (matchMedia("(width < 60rem)").matches) for (const fold of $$("[data-fold-on-phones]")) fold.open = false;
}

function focusable(element) {
  element.tabIndex = -1;
  return element;
}

/** A notice stands beside the field that it names or quotes, or else at the end of the form. */
function say(form, kind, text) {
  $(".notice", form)?.remove();
  for (const field of $$("[aria-invalid]", form)) field.ariaInvalid = null;
  if (!text) return;
  const field = $$(".field > *", form).find(({ name, value }) => text.startsWith(`${name}:`) || (value && text.includes(`'${value}'`)));
  if (!field) return form.append(noticeOf(kind, text));
  field.ariaInvalid = "true";
  field.parentNode.after(noticeOf(kind, text.replace(`${field.name}: `, "").replace(/^./, (first) => first.toUpperCase())));
  field.focus();
}

/** A refusal is shown in the form, which keeps what was typed. */
async function post(form) {
  if (form.ariaBusy === "true") return;
  const [from, fields, uploading] = [location.pathname, new FormData(form), form.enctype === "multipart/form-data"];
  form.ariaBusy = "true";
  say(form, "note", form.dataset.working);
  const progress = ({ loaded, total }) => {
    $(".notice", form).textContent = loaded < total ? `Uploading: ${Math.floor((100 * loaded) / total)}%` : form.dataset.working;
  };
  const response = await request("POST", form.action, uploading ? fields : new URLSearchParams(fields), uploading && progress);
  form.ariaBusy = null;
  if (!response.status || response.status >= 400) {
    const problem = response.response && $("[data-problem]", response.response)?.textContent;
    return say(form, "failure", problem ?? failureOf(response));
  }
  if (!form.isConnected && from !== location.pathname) return; // They have gone on to another page meanwhile.
  if (!isOurPage(response)) return location.assign(response.responseURL);
  const arrived = new URL(response.responseURL);
  addToHistory(arrived);
  show(response.response, arrived.pathname === from && currentPlace());
}

function keepsPlace(control) {
  return Boolean(control.closest("[data-keep-place], .filters, .tabs"));
}

// On the window, so that every other script has had its turn.
addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (!link || event.defaultPrevented || !isPlain(event) || link.matches("[download], [target=_blank], [data-native]")) return;
  const url = new URL(link.getAttribute("href"), location.href);
  if (url.origin !== location.origin || !url.pathname.startsWith(root)) return;
  if (isEmbedded && url.pathname !== location.pathname) return; // It opens in a tab of its own.
  if (url.hash && withoutHash(url) === shown) return notePlace();
  event.preventDefault();
  visit(url, { keepPlace: keepsPlace(link) });
});

addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.matches("[data-native]")) return;
  event.preventDefault();
  if (form.method === "post") return post(form);
  const url = new URL(form.action);
  url.search = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  visit(url, { keepPlace: keepsPlace(form) });
});

addEventListener("popstate", (event) => {
  if (withoutHash(location) !== shown) visit(new URL(location), { returning: event.state ?? {} });
  else if (event.state?.sight) scrollBackTo(event.state.sight);
});

// Some browsers bring back even a page marked no-store, and the owner may have signed out since.
addEventListener("pageshow", (event) => event.persisted && $("[name=csrf]") && location.reload());

// The browser would restore a distance, which in a transcript is another line each time.
history.scrollRestoration = "manual";
const earlier = history.state?.sight && history.state;
queueMicrotask(() => {
  document.dispatchEvent(new Event("arrived"));
  if (earlier || location.hash || $("#moment")) land(earlier);
  else foldOnPhones();
  if (earlier?.focus) controlLike(earlier.focus)?.focus({ preventScroll: true });
});
addEventListener("beforeunload", notePlace);

let noting;
addEventListener("scroll", () => {
  clearTimeout(noting);
  noting = setTimeout(notePlace, 300);
});
