// Marks, their undo, and the box that scores typed text. All HTML here is the server's own.
addEventListener("DOMContentLoaded", () => {
  const undoable = [];
  let queue = Promise.resolve();
  let current = null;

  function say(message) {
    $("#toast span").textContent = message;
    $("#toast button").hidden = !undoable.length;
    $("#toast").hidden = false;
  }

  // One at a time, so that quick keys are stored in the order in which they were pressed.
  function enqueue(work) {
    queue = queue.then(work).catch((error) => say(`That failed: ${error.message}`));
  }

  async function post(path, data) {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch(path, { method: "POST", headers, body: JSON.stringify(data) })
      .catch(() => { throw new Error("is hominem review still running?"); });
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  }

  const pressed = (root) => $(".marks [aria-pressed=true]", root)?.value ?? null;
  function press(root, value) {
    for (const button of $$(".marks button", root)) button.ariaPressed = button.value === value;
  }

  // Cards

  function select(card) {
    current?.classList.remove("current");
    current = card;
    card?.classList.add("current");
  }

  function move(step) {
    const from = current;
    if (step > 0 && from === $$("#cards .shown").at(-1)) $("#more").click();
    const shown = $$("#cards .shown");
    go(shown[shown.indexOf(from) + step] ?? from);
  }

  function go(card) {
    select(card);
    card?.focus({ preventScroll: true });
    card?.scrollIntoView({ block: "nearest" });
  }

  async function saveMark(card, mark) {
    const answer = await post("mark", { id: card.dataset.id, mark });
    press(card, mark);
    card.dataset.outcome = answer.outcome;
    $(".outcome", card).innerHTML = answer.html;
    $("#scorecard").innerHTML = answer.scorecard;
    $("#cards").dispatchEvent(new Event("marked"));
  }

  function mark(card, button, { toggle }) {
    enqueue(async () => {
      const before = pressed(card);
      const cleared = toggle && before === button.value;
      await saveMark(card, cleared ? null : button.value);
      undoable.push(async () => { await saveMark(card, before); go(card); });
      say(cleared ? "Mark cleared." : `Marked ${$("b", button).textContent.toLowerCase()}.`);
    });
  }

  function inSight(card) {
    const { top, bottom } = card.getBoundingClientRect();
    return bottom > 100 && top < innerHeight - 100;
  }

  function markCurrent(which) {
    // Nobody means to mark a comment that they cannot see.
    if (!current || !inSight(current)) return go($$("#cards .shown").find(inSight) ?? current);
    const button = $$(".marks button", current)[which];
    if (button) mark(current, button, { toggle: false });
    move(1);
  }

  function undo() {
    enqueue(async () => {
      if (!undoable.length) return say("Nothing to undo.");
      await undoable.at(-1)();
      undoable.pop();
      say("Undone.");
    });
  }

  const keys = {
    r: () => markCurrent(0), w: () => markCurrent(1), u: undo, j: () => move(1), k: () => move(-1),
  };
  addEventListener("keydown", (event) => {
    const typing = event.target.matches("input, textarea, select");
    if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
    if (!event.repeat || "jk".includes(event.key)) keys[event.key]?.();
  });
  $("#cards").addEventListener("click", (event) => {
    const card = event.target.closest(".card");
    const button = event.target.closest("button");
    if (card) select(card);
    if (button) mark(card, button, { toggle: true });
  });
  $("#toast button").addEventListener("click", undo);
  $("search").addEventListener("input", () => select($("#cards .shown")));
  select($("#cards .shown"));

  // Typed text

  const box = $("#try textarea");
  let timer;

  async function score() {
    const text = box.value;
    const answer = text.trim() ? await post("score", { text }) : { html: "", attack: null };
    if (text !== box.value) return;
    $("#scored").innerHTML = answer.html;
    $("#try .marks").hidden = !answer.html;
    press($("#try"), String(answer.attack));
  }

  async function saveCorrection(text, value) {
    const answer = await post("correct", { text, attack: JSON.parse(value) });
    if (text === box.value) press($("#try"), value);
    return JSON.stringify(answer.before);
  }

  box.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(() => enqueue(score), 200);
  });
  for (const button of $$("#try button")) {
    button.addEventListener("click", () => {
      const text = box.value;
      enqueue(async () => {
        const cleared = pressed($("#try")) === button.value;
        const before = await saveCorrection(text, cleared ? null : button.value);
        undoable.push(() => saveCorrection(text, before));
        say(cleared ? "Correction cleared." : "Kept for hominem learn.");
      });
    });
  }
});
