// Filters and sorts the cards that the file holds. Without a script, all of them are shown.
const cards = $$("#cards .card").map((card) => ({ card, ...JSON.parse(card.dataset.index) }));

/** Makes text alike whatever its case, spacing or style of quotation marks. */
const plain = (text) =>
  text.normalize("NFKC").toLowerCase().replace(/[‘’ʼ]/g, "'").replace(/[“”]/g, '"')
    .replace(/\s+/g, " ").trim();

function textOf(entry) {
  const blocks = () => $$(".text > *", entry.card).map((block) => block.textContent);
  return (entry.text ??= plain([entry.labels, ...blocks()].join(" ")));
}

function list(query, shown = 0) {
  const words = plain(query.get("words") ?? "");
  const order = query.get("order");
  const [rank, sign] = [order.replace("-", ""), order.startsWith("-") ? 1 : -1];
  const chosen = [...query].filter(([, value]) => value);
  const matching = cards
    .filter(({ facets }) => chosen.every(([key, value]) => facets[key]?.includes(value) ?? true))
    .filter((entry) => !words || textOf(entry).includes(words))
    .sort((a, b) => sign * (a.ranks[rank] - b.ranks[rank]));
  if (!shown) $("#cards").replaceChildren();
  $("#cards").append(...matching.slice(shown, shown + STEP).map(({ card }) => card));
  showCount(matching.length);
}

followAddress(list);
list(asked());
