// The buttons that mark a comment, and their undo.
const undoable = [];

const about = (ask) => JSON.parse(ask.dataset.about);
const same = (one, other) => one.id === other.id && one.question === other.question;
const asksAbout = (change) => $$(".ask").filter((ask) => same(about(ask), change));
const wording = (ask, mark) => `“${$(`button[value=${mark}]`, ask).textContent.toLowerCase()}”`;
const unsaved = (ask) => waiting().findLast((change) => same(change, about(ask)));

/** Gives the moderator's own answer, saved or not, or null. */
function answerTo(ask) {
  const change = unsaved(ask);
  return change ? change.mark : $("data", ask).value || null;
}

function showAnswers() {
  for (const ask of $$(".ask")) {
    const answer = answerTo(ask);
    ask.classList.toggle("unsaved", Boolean(unsaved(ask)));
    $("button[value='']", ask).disabled = !answer;
    for (const button of $$("button:not([value=''])", ask)) {
      button.ariaPressed = button.value === answer;
    }
  }
}

function describe(ask, was, mark) {
  const name = ask.closest(".turn")?.querySelector("a.who")?.textContent;
  const what = name ? `${name}’s comment` : `the ${about(ask).question}`;
  if (!mark) return `Cleared your mark on ${what}.`;
  if (!was) return `Marked ${what} ${wording(ask, mark)}.`;
  return `Changed ${what} from ${wording(ask, was)} to ${wording(ask, mark)}.`;
}

/** Sets the answer. Giving the same one again, as a double click does, changes nothing. */
function answer(ask, mark) {
  const was = answerTo(ask);
  if (mark === was) return;
  const change = { ...about(ask), was, mark, news: describe(ask, was, mark) };
  undoable.push(change);
  $("#undo").disabled = false;
  send(change);
}

/** Takes back the latest change, and gives the buttons that it concerned. */
function undo() {
  const change = undoable.pop();
  $("#undo").disabled = !undoable.length;
  if (!change) return say("Nothing to undo.");
  send({ ...change, was: change.mark, mark: change.was, news: `Undone: ${change.news}` });
  return asksAbout(change)[0];
}

addEventListener("click", ({ target }) => {
  const ask = target.closest(".ask");
  if (!ask || !target.matches("button")) return;
  $(".refusal", ask)?.remove();
  answer(ask, target.value || null);
});
addEventListener("outbox", showAnswers);
addEventListener("refused", ({ detail: { change, why } }) => {
  const textContent = `Not saved. ${why}`;
  say(textContent, { trouble: true });
  for (const ask of asksAbout(change)) {
    $(".refusal", ask)?.remove();
    ask.append(Object.assign(document.createElement("p"), { className: "refusal", textContent }));
  }
});
