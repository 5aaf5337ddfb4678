// Keeps the view, the filters and the page's address in step. Each page finds its own cards.
const $ = (selector, root = document) => root.querySelector(selector);
const $$ = (selector, root = document) => [...root.querySelectorAll(selector)];
const STEP = 50;
const filters = $("#filters");
const headings = new Map($$("h2[data-view]").map((heading) => [heading.dataset.view, heading]));

/** Reads the address, with the defaults filled in. */
function asked() {
  const query = new URLSearchParams(location.search);
  if (!headings.has(query.get("view"))) query.set("view", "flags");
  const orders = [...filters.elements.order.options].map((option) => option.value);
  if (!orders.includes(query.get("order"))) {
    query.set("order", headings.get(query.get("view")).dataset.order);
  }
  return query;
}

function showQuery(query) {
  const view = query.get("view");
  for (const [name, heading] of headings) heading.hidden = name !== view;
  for (const tab of $$("nav a")) tab.ariaCurrent = tab.search === `?view=${view}` ? "page" : null;
  for (const field of filters.elements) {
    const value = query.get(field.name) ?? "";
    if (field.options && ![...field.options].some((option) => option.value === value)) {
      field.add(new Option((field.dataset.prefix ?? "") + value, value));
    }
    if (field.value !== value) field.value = value;
    field.hidden = !value && field.length < 3;
  }
}

function showCount(total) {
  const shown = $("#cards").children.length;
  const [some, all] = [shown, total].map((count) => count.toLocaleString("en"));
  $("#count").textContent = total ? `Showing ${some} of ${all}` : "There are no such cards.";
  $("#more").hidden = shown >= total;
}

/** Calls `list(query)` whenever the address changes, and `list(query, shown)` for more cards. */
function followAddress(list) {
  function show() {
    showQuery(asked());
    return list(asked());
  }

  filters.addEventListener("input", ({ target }) => {
    const query = new URLSearchParams(location.search);
    if (target.value) query.set(target.name, target.value);
    else query.delete(target.name);
    history[target.options ? "pushState" : "replaceState"](null, "", `?${query}`);
    show();
  });
  filters.addEventListener("submit", (event) => {
    event.preventDefault();
    document.activeElement.blur();
  });
  addEventListener("click", async (event) => {
    const link = event.target.closest("a[href^='?']");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    history.pushState(null, "", link.search);
    await show();
    $("nav").scrollIntoView();
  });
  addEventListener("popstate", show);
  $("#more").addEventListener("click", () => list(asked(), $("#cards").children.length));
  document.documentElement.classList.add("scripted");
  showQuery(asked());
}
