// Completions under a search box, as an ARIA combobox.
import { $, $$, on, onPage } from "./page.js";

let asking = null;
let typed = ""; // What the arrow keys have replaced.

function listOf(input) {
  return $(".suggestions", input.form);
}

function offer(input, suggestions) {
  const list = listOf(input);
  list.replaceChildren(
    ...suggestions.map((text, at) => {
      const option = Object.assign(document.createElement("li"), { id: `${list.id}-${at}`, textContent: text });
      option.role = "option";
      return option;
    }),
  );
  list.hidden = !suggestions.length;
  input.ariaExpanded = String(!list.hidden);
  input.removeAttribute("aria-activedescendant");
}

function withdraw(input) {
  asking?.abort();
  offer(input, []);
}

onPage(() => {
  for (const [at, input] of $$("[data-suggest]").entries()) {
    const list = Object.assign(document.createElement("ul"), { id: `suggestions-${at}`, className: "suggestions", hidden: true });
    Object.assign(list, { role: "listbox", ariaLabel: "Suggestions" });
    Object.assign(input, { role: "combobox", ariaExpanded: "false", ariaAutoComplete: "list" });
    input.setAttribute("aria-controls", list.id);
    input.form.append(list);
  }
});

on("input", "[data-suggest]", async (_, input) => {
  typed = input.value;
  if (!/\S\S$|:$/.test(input.value)) return withdraw(input);
  asking?.abort();
  asking = new AbortController();
  try {
    const response = await fetch(`${input.dataset.suggest}?${new URLSearchParams({ q: input.value })}`, { signal: asking.signal });
    const { items = [] } = await response.json();
    offer(input, items.filter((text) => text !== input.value));
  } catch {
    // Overtaken by the next key, or out of reach. Typing goes on either way.
  }
});

on("keydown", "[data-suggest]", (event, input) => {
  const options = [...listOf(input).children];
  if (event.key === "Enter") return withdraw(input);
  if (!options.length || !["Escape", "ArrowDown", "ArrowUp"].includes(event.key)) return;
  event.preventDefault();
  if (event.key === "Escape") {
    input.value = typed;
    return withdraw(input);
  }
  const at = options.findIndex((option) => option.ariaSelected === "true");
  const next = options.at(event.key === "ArrowDown" ? (at + 1) % options.length : Math.max(at, 0) - 1);
  for (const option of options) option.ariaSelected = String(option === next);
  input.setAttribute("aria-activedescendant", next.id);
  input.value = next.textContent;
});

on("focusout", "[data-suggest]", (_, input) => withdraw(input));
on("mousedown", ".suggestions li", (event, option) => {
  event.preventDefault();
  const input = $("[data-suggest]", option.closest("form"));
  input.value = option.textContent;
  withdraw(input);
  input.form.requestSubmit();
});
