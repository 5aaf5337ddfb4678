// Talks to `hominem review`, and shows how that goes in the bar. All HTML here is the server's own.
const { moderator, home } = $("#bar").dataset;
const PATIENCE = 45_000; // longer than the server waits for a locked database
const MESSAGE_TIME = 6_000;

// The link's secret is now in a cookie, so the address can be shared without it.
history.replaceState(null, "", home + location.search);

/** The server understood the request and will never accept it. */
class Refusal extends Error {}

/** Runs requests one at a time, even across tabs, so that no answer overtakes a later mark. */
const inTurn = (work) => navigator.locks.request("hominem", work);

/** Sends `data`, if there is any, and gives the answer as a document. */
async function request(path, data) {
  const headers = { "Content-Type": "application/json" };
  const post = data && { method: "POST", headers, body: JSON.stringify(data) };
  const signal = AbortSignal.timeout(PATIENCE);
  const response = await fetch(home + path, { signal, ...post }).catch(() => null);
  if (response?.ok) return new DOMParser().parseFromString(await response.text(), "text/html");
  // Anything but plain text is a proxy's own error page.
  if (!response?.headers.get("Content-Type")?.startsWith("text/plain")) {
    throw new Error("The server does not answer.");
  }
  throw new (response.status === 422 ? Refusal : Error)(await response.text());
}

/** Copies what can change from a newer document, and leaves the rest of the page as it is. */
function update(newer) {
  const parts = new Map($$("[data-live]", newer).map((part) => [part.dataset.live, part]));
  for (const part of $$("[data-live]")) {
    const html = parts.get(part.dataset.live)?.innerHTML;
    if (html !== undefined && html !== part.innerHTML) part.innerHTML = html;
  }
}

let messageTimer;

/** Shows a message in the bar. News goes away by itself, and trouble stays until the next one. */
function say(message, { trouble = false } = {}) {
  clearTimeout(messageTimer);
  $("#message").textContent = message;
  $("#idle").hidden = Boolean(message);
  $("#bar").classList.toggle("trouble", trouble);
  if (message && !trouble) messageTimer = setTimeout(say, MESSAGE_TIME, "");
}
