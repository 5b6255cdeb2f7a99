// Follow links and send forms without leaving the document, so that the player plays on.
import { $, $$, announce, isPlain } from "./page.js";

const root = document.documentElement.dataset.root;
let shown = withoutHash(location);
let pending = null;

/** Change the address for a state that the page already shows. */
export function showAddress(url) {
  history.replaceState(history.state, "", url);
  shown = withoutHash(location);
}

export async function visit(url, { keepPlace = false, returning = null } = {}) {
  const response = await request("GET", url);
  if (response === "overtaken") return;
  if (!isOurPage(response)) return returning ? location.reload() : location.assign(url);
  const arrived = new URL(response.responseURL);
  if (withoutHash(arrived) === withoutHash(url)) arrived.hash = url.hash;
  if (!returning) addToHistory(arrived);
  show(response.response, { keepPlace, scroll: returning?.scroll });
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

function notePlace() {
  if (shown === withoutHash(location)) history.replaceState({ scroll: scrollY }, "");
}

function show(fetched, { keepPlace, scroll }) {
  const place = keepPlace ? currentPlace() : null;
  shown = withoutHash(location);
  document.title = fetched.title;
  for (const old of $$("[data-page]", document.head)) old.remove();
  document.head.append(...$$("[data-page]", fetched.head));
  $("#page").replaceWith($("#page", fetched));
  foldOnPhones();
  const target = hashTarget() ?? $("#moment");
  if (place) returnTo(place);
  else if (scroll === undefined && target) target.scrollIntoView();
  else scrollTo(0, scroll ?? 0);
  const focus = $("main form [autofocus]") ?? (place && lookalikes(place.focus.element)[place.focus.index]);
  focus?.focus({ preventScroll: true });
  if (document.activeElement !== focus) focusable(target ?? $("main")).focus({ preventScroll: true });
  announce($(".notices")?.innerText ?? document.title);
  document.dispatchEvent(new CustomEvent("page", { detail: { stayed: Boolean(place) || scroll !== undefined } }));
}

/** Before any scrolling, since it moves what is below. */
function foldOnPhones() {
  if (matchMedia("(width < 60rem)").matches) for (const fold of $$("[data-fold-on-phones]")) fold.open = false;
}

function hashTarget() {
  const target = document.getElementById(location.hash.slice(1));
  target?.closest("details")?.setAttribute("open", "");
  return target;
}

function focusable(element) {
  element.tabIndex = -1;
  return element;
}

/** A transcript's unseen lines have only estimated heights, so there the place is a line and not a distance. */
function currentPlace() {
  const line = $$("[data-id]").find((each) => each.getBoundingClientRect().top > 0);
  const focused = document.activeElement;
  const focus = { element: focused, index: lookalikes(focused).indexOf(focused) };
  return { scroll: scrollY, id: line?.dataset.id, top: line?.getBoundingClientRect().top, focus };
}

function lookalikes(control) {
  const same = (each) => each.localName === control.localName && each.name === control.name && each.textContent === control.textContent;
  return $$("main :is(a, button, input)").filter(same);
}

function returnTo(place) {
  const line = place.id && place.scroll && $(`[data-id="${place.id}"]`);
  if (!line) return scrollTo(0, place.scroll);
  line.scrollIntoView();
  scrollBy(0, line.getBoundingClientRect().top - place.top);
}

function say(form, kind, text) {
  $(".notice", form)?.remove();
  if (!text) return;
  const notice = Object.assign(document.createElement("p"), { className: `notice ${kind}`, textContent: text });
  notice.role = kind === "failure" ? "alert" : "status";
  form.append(notice);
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
    const fallback = response.status ? `The server answered with error ${response.status}.` : "The server could not be reached.";
    return say(form, "failure", problem ?? fallback);
  }
  if (!form.isConnected && from !== location.pathname) return; // They have gone on to another page meanwhile.
  if (!isOurPage(response)) return location.assign(response.responseURL);
  const arrived = new URL(response.responseURL);
  addToHistory(arrived);
  show(response.response, { keepPlace: arrived.pathname === from });
}

// On the window, so that every other script has had its turn.
addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (!link || event.defaultPrevented || !isPlain(event) || link.matches("[download], [target]")) return;
  const url = new URL(link.getAttribute("href"), location.href);
  if (url.origin !== location.origin || !url.pathname.startsWith(root)) return;
  if (url.hash && withoutHash(url) === shown) return;
  event.preventDefault();
  visit(url, { keepPlace: link.matches("[data-keep-place]") });
});

addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.matches("[data-native]")) return;
  event.preventDefault();
  if (form.method === "post") return post(form);
  const url = new URL(form.action);
  url.search = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  visit(url, { keepPlace: form.matches("[data-keep-place]") });
});

addEventListener("popstate", (event) => {
  if (withoutHash(location) !== shown) visit(new URL(location), { returning: event.state ?? {} });
});

// Some browsers bring back even a page marked no-store, and the owner may have signed out since.
addEventListener("pageshow", (event) => event.persisted && $("[name=csrf]") && location.reload());

foldOnPhones();
// Autofocus only just brings a moment into sight.
if (performance.getEntriesByType("navigation")[0]?.type === "navigate") $("#moment")?.scrollIntoView();

let noting;
addEventListener("scroll", () => {
  clearTimeout(noting);
  noting = setTimeout(notePlace, 300);
});
