// Name a chart's point at once under the mouse or a finger, and bring a word that is placed on the map into sight.
import { $, on, onPage } from "./page.js";

const tooltip = Object.assign(document.createElement("a"), { className: "tooltip", hidden: true, tabIndex: -1, ariaHidden: "true" });
document.body.append(tooltip);
let isTouched = false;

function point(link, { clientX, clientY }) {
  $(".pointed")?.classList.remove("pointed");
  tooltip.hidden = !link;
  if (!link) return;
  const title = $("title", link); // The browser would show it too, a second later.
  if (title) link.setAttribute("aria-label", title.textContent);
  title?.remove();
  link.classList.add("pointed");
  Object.assign(tooltip, { textContent: link.getAttribute("aria-label"), href: link.getAttribute("href") });
  tooltip.classList.toggle("touched", isTouched);
  const left = Math.min(clientX - tooltip.offsetWidth / 2, document.documentElement.clientWidth - tooltip.offsetWidth - 8);
  tooltip.style.left = `${Math.max(left, 8)}px`;
  tooltip.style.top = `${Math.max(clientY - tooltip.offsetHeight - (isTouched ? 36 : 14), 8)}px`;
}

// A period may be narrower than a finger. So a touch or a slide only names the point, and the tooltip is its link.
for (const type of ["pointerdown", "pointermove"]) {
  document.addEventListener(type, (event) => {
    if (event.target === tooltip) return;
    isTouched = event.pointerType !== "mouse";
    const under = document.elementsFromPoint(event.clientX, event.clientY);
    const links = under.map((each) => each.closest(isTouched ? ".plot a" : "svg a"));
    point(event.target.closest?.("svg") && links.find(Boolean), event);
  });
}
on("click", ".plot a", (event) => isTouched && event.preventDefault());

const hide = () => point(null, {});
addEventListener("scroll", hide, { passive: true });
onPage(() => {
  hide();
  const word = $(".map .query")?.getBoundingClientRect();
  if (!word) return;
  const scroller = $(".map").parentNode;
  scroller.scrollLeft += word.left + word.width / 2 - scroller.getBoundingClientRect().left - scroller.clientWidth / 2;
  if (word.bottom > innerHeight - $("#player").offsetHeight) scrollBy(0, word.bottom - 0.7 * innerHeight);
});
