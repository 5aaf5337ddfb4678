// Filters and sorts the cards, and shows only a screenful of thousands. Without it, all are shown.
"use strict";
document.documentElement.classList.add("scripted");
const $ = (selector, root = document) => root.querySelector(selector);
const $$ = (selector, root = document) => [...root.querySelectorAll(selector)];

addEventListener("DOMContentLoaded", () => {
  const STEP = 50;
  const cards = $$("#cards .card");
  const texts = new Map();
  let limit = STEP;

  const values = (card, select) => card.dataset[select.dataset.filter].split("|");
  function text(card) {
    if (!texts.has(card)) {
      const parts = $$(".turn, .title bdi", card).map((part) => part.textContent);
      texts.set(card, [card.dataset.id, ...parts].join(" ").toLowerCase());
    }
    return texts.get(card);
  }

  function show() {
    const words = $("#words").value.trim().toLowerCase();
    const chosen = $$("[data-filter]").filter((select) => select.value);
    const order = $("#order").value;
    const [key, sign] = [order.replace("-", ""), order.startsWith("-") ? 1 : -1];
    const matching = cards
      .filter((card) => chosen.every((select) => values(card, select).includes(select.value)))
      .filter((card) => !words || text(card).includes(words))
      .map((card) => [sign * card.dataset[key], card])
      .sort(([a], [b]) => a - b)
      .map(([, card]) => card);
    const shown = matching.slice(0, limit);
    for (const card of $$("#cards .shown")) card.classList.remove("shown");
    for (const card of shown) card.classList.add("shown");
    $("#cards").append(...shown);
    $("#more").hidden = shown.length === matching.length;
    $("#count").textContent = `Showing ${shown.length} of ${matching.length}`;
  }

  function offer() {
    for (const select of $$("[data-filter]")) {
      const all = new Set(cards.flatMap((card) => values(card, select)).filter(Boolean));
      const offered = new Set([...select.options].map((option) => option.value));
      select.append(...[...all].filter((one) => !offered.has(one)).sort().map((one) => new Option(one, one)));
      select.hidden = select.length < 3;
    }
  }

  $("search").addEventListener("input", () => { limit = STEP; show(); });
  $("#more").addEventListener("click", () => { limit += STEP; show(); });
  $("#cards").addEventListener("marked", offer);
  offer();
  show();
});
