// Keeps each mark in the browser until the server has stored it, through reloads and outages.
//
// A change says which mark it replaces (`was`). The server refuses it if another one is stored,
// so neither a late change nor an undo can overwrite a mark that the moderator did not see.
const OUTBOX = `hominem outbox ${home} ${moderator}`;
const RETRY_TIME = 2_000;
let retryTimer;

const waiting = () => JSON.parse(localStorage.getItem(OUTBOX) ?? "[]");
const keep = (changes) => localStorage.setItem(OUTBOX, JSON.stringify(changes));
const outboxChanged = () => dispatchEvent(new Event("outbox"));

function send(change) {
  keep([...waiting(), change]);
  outboxChanged();
  flush();
}

async function deliver(change) {
  try {
    update(await request("mark", { ...change, moderator }));
    say(change.news);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    dispatchEvent(new CustomEvent("refused", { detail: { change, why: error.message } }));
  }
}

function sayWaiting(why) {
  const count = waiting().length;
  if (!count) return;
  const marks = count === 1 ? "1 mark is" : `${count} marks are`;
  say(`${marks} not saved yet. ${why} This browser keeps trying.`, { trouble: true });
}

async function flush() {
  clearTimeout(retryTimer);
  const slow = setTimeout(sayWaiting, RETRY_TIME, "The server is slow.");
  try {
    await inTurn(async () => {
      while (waiting().length) {
        await deliver(waiting()[0]);
        keep(waiting().slice(1));
        outboxChanged();
      }
    });
  } catch (error) {
    sayWaiting(error.message);
    clearTimeout(retryTimer);
    retryTimer = setTimeout(flush, RETRY_TIME);
  }
  clearTimeout(slow);
}

addEventListener("storage", () => {
  if (!waiting().length) say(""); // Another tab has sent them.
  outboxChanged();
});
addEventListener("beforeunload", (event) => waiting().length && event.preventDefault());
