// Defines `isIdle()` for the tests and benchmarks: true once the page has nothing left to send, await or draw.
window.isIdle ??= (() => {
  // Streamlit shows that it is running only once the server says so, so watch its messages. In their
  // protobuf encoding, these bytes start a request to run, the start of a run, and its end.
  const [RERUN, NEW_SESSION, SCRIPT_FINISHED, FOR_RERUN] = [0x5a, 0x22, 0x30, 2];
  let run = "done";
  const hear = ({ data }) => {
    const bytes = new Uint8Array(data);
    let at = 0;
    while (bytes[at] === 0x0a || bytes[at] === 0x12) {
      // Skip the hash and the metadata.
      const isLong = bytes[at + 1] > 127;
      at += isLong ? 3 + (bytes[at + 1] & 127) + 128 * bytes[at + 2] : 2 + bytes[at + 1];
    }
    if (bytes[at] === NEW_SESSION) run = "started";
    if (bytes[at] === SCRIPT_FINISHED && bytes[at + 1] !== FOR_RERUN && run === "started") run = "done";
  };
  const { send } = WebSocket.prototype;
  WebSocket.prototype.send = function (message) {
    if (message[0] === RERUN) run = "asked";
    this.addEventListener("message", hear);
    send.call(this, message);
  };

  // Sliders and grids report a change after a short delay, so a short timer counts as work to come.
  const timers = new Set();
  const [start, clear] = [setTimeout, clearTimeout];
  window.setTimeout = (act, delay = 0, ...given) => {
    const timer = start(() => (timers.delete(timer), act(...given)), delay);
    if (delay <= 300) timers.add(timer);
    return timer;
  };
  window.clearTimeout = (timer) => (timers.delete(timer), clear(timer));

  const find = (selector) => document.querySelector(selector);
  return () =>
    run === "done" &&
    !timers.size &&
    find("[data-testid=stApp]")?.dataset.testScriptState === "notRunning" &&
    find("[data-testid=stMain] [data-testid=stElementContainer]") &&
    !find("[data-testid=stSkeleton], [data-stale=true], .st-key-unseen input, .chart[aria-busy]");
})();
