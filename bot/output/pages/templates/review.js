// Fetches the cards, keeps the figures in step with the marks, and scores typed text.
const PAUSE = 200;

/** Wraps work so that it runs in its turn, once it has not been asked for again for a moment. */
function afterPause(work) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(() => inTurn(work), PAUSE);
  };
}

function showCards(total) {
  showCount(total);
  showAnswers();
}

/** Shows the first cards for a query, or adds more to those shown. */
function list(query, shown = 0) {
  return inTurn(async () => {
    if (String(query) !== String(asked())) return;
    try {
      const newer = await request(`?${query}&limit=${shown + STEP}`);
      // Marking takes cards out of some lists, so those already shown are known by their ids.
      const known = new Set(shown ? listed().map((card) => card.dataset.id) : []);
      const found = $$("#cards .card", newer);
      const fresh = found.filter((card) => !known.has(card.dataset.id));
      update(newer);
      $("#cards")[shown ? "append" : "replaceChildren"](...fresh);
      showCards(listed().length + Number($("#cards", newer).dataset.total) - found.length);
    } catch (error) {
      if (!shown) $("#cards").replaceChildren();
      $("#count").textContent = `The cards could not be fetched. ${error.message}`;
    }
    if (!shown) outline(listed().find(toMark));
  });
}

async function showFetched(place, path, data) {
  try {
    place.replaceChildren(...(await request(path, data)).body.children);
  } catch (error) {
    place.textContent = error.message;
  }
}

const showWorkload = afterPause(async () => {
  if (!$("#workload").open) return;
  const picked = $$(".chart input").map((slider) => slider.valueAsNumber);
  await showFetched($("#workload > div"), "workload");
  $$(".chart").forEach((chart, index) => {
    if (picked[index] < $$(".reading", chart).length) pick(chart, picked[index]);
  });
});

const showScore = afterPause(async () => {
  const text = $("#try textarea").value;
  if (text.trim()) await showFetched($("#scored"), "score", { text });
  else $("#scored").replaceChildren();
  showAnswers();
});

const touched = new Set();
const showFigures = afterPause(async () => {
  if (waiting().length) return;
  // An empty id asks for no cards at all, where no id would ask for the first ones.
  const only = ["", ...touched].slice(-STEP).map((id) => ["id", id]);
  try {
    update(await request(`?${new URLSearchParams(only)}`));
  } catch {
    return; // The marks are saved, and the next one brings the figures up to date.
  }
  touched.clear();
  showAnswers();
  showWorkload();
});

addEventListener("outbox", () => {
  for (const change of waiting()) touched.add(change.id);
  showFigures();
});
$("#workload").addEventListener("toggle", showWorkload);
$("#try textarea").addEventListener("input", showScore);
followAddress(list);
showCards(Number($("#cards").dataset.total));
outline(listed().find(toMark));
flush();
