// The outline, and the keys that move it and mark the comment in it.
let current = null;

const listed = () => $$("#cards .card");
const askOf = (card) => $(".subject .ask", card);
const toMark = (card) => askOf(card) && !answerTo(askOf(card));
const wordsOf = (card) => $(".subject .h4", card) ?? $(".subject", card).firstElementChild;

function outline(card) {
  current?.classList.remove("current");
  current = card;
  card?.classList.add("current");
}

/** Says whether the whole comment is on the screen or, if it cannot fit, its shaded words. */
function inSight(card) {
  const from = $("#bar p").getBoundingClientRect().bottom;
  const subject = $(".subject", card);
  const fits = subject.offsetHeight < innerHeight - 2 * from;
  const { top, bottom } = (fits ? subject : wordsOf(card)).getBoundingClientRect();
  return top >= from - 1 && bottom <= innerHeight + 1;
}

function goTo(card) {
  outline(card);
  card.focus({ preventScroll: true });
  for (const part of [card, $(".subject", card)]) part.scrollIntoView({ block: "nearest" });
  if (!inSight(card)) wordsOf(card).scrollIntoView({ block: "center" });
}

/** Finds the first wanted card below this one, fetching more cards as needed. */
async function below(card, wanted) {
  for (;;) {
    const cards = listed();
    const found = cards.slice(cards.indexOf(card) + 1).find(wanted);
    if (found || $("#more").hidden) return found;
    await list(asked(), cards.length);
    if (listed().length <= cards.length) return null;
  }
}

async function next() {
  const card = (await below(current, () => true)) ?? current;
  if (card) goTo(card);
}

function previous() {
  const cards = listed();
  const card = current ? cards[Math.max(0, cards.indexOf(current) - 1)] : cards.at(-1);
  if (card) goTo(card);
}

/** Marks the outlined comment and moves on. If it cannot be seen, the key only shows it. */
async function markCurrent(mark) {
  const card = current;
  if (card && inSight(card)) {
    if (askOf(card)) answer(askOf(card), mark);
    outline(null);
    const following = await below(card, toMark);
    return following && !current && goTo(following);
  }
  const wanted = listed().filter(toMark).find(inSight) ?? card ?? (await below(null, toMark));
  if (wanted) goTo(wanted);
  if (waiting().length) return;
  if (wanted) say("Nothing marked yet. Read the outlined comment, then press again.");
  else say("You have marked them all.");
}

function undoAndReturn() {
  const card = undo()?.closest("#cards .card");
  if (card) goTo(card);
}

const keys = {
  a: () => markCurrent("attack"),
  n: () => markCurrent("fine"),
  u: undoAndReturn,
  j: next,
  k: previous,
};
addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  const typing = event.target.matches("textarea, input[type=search]");
  if (!keys[key] || typing || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault(); // or a filter that has the focus would take the key too
  if (!event.repeat || "jk".includes(key)) keys[key]();
});
$("#cards").addEventListener("click", ({ target }) => {
  // A card that a button has just marked is not left for the next key to overwrite.
  outline(target.closest(".ask button") ? null : target.closest(".card"));
});
$("#undo").addEventListener("click", undoAndReturn);
