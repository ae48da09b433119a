// Presenter mode: hears the clicker's keys, shows the table beside the picture, and fits the type to its box.
const MOVES = { PageDown: 1, ArrowRight: 1, ArrowDown: 1, " ": 1, PageUp: -1, ArrowLeft: -1, ArrowUp: -1, Home: -Infinity, End: Infinity };
const INPUTS = "input, textarea, select, [contenteditable], [data-testid=stPopoverBody]";
const SMALLEST = 0.4;

// Gives the box's text the largest size at which none of it is cut off.
function fit(box) {
  const fits = (share) => {
    box.style.setProperty("--fit", share);
    return box.scrollHeight <= box.clientHeight + 1 && box.scrollWidth <= box.clientWidth + 1;
  };
  let high = box.matches(".st-key-side") ? 1.15 : 1;
  if (fits(high)) return;
  // Each try is slow, so the search starts from a size that is almost sure to fit: smaller by the overflow.
  let low = Math.max(SMALLEST, 0.98 * high * Math.min(box.clientHeight / box.scrollHeight, box.clientWidth / box.scrollWidth));
  while (high - low > 0.06) [low, high] = fits((low + high) / 2) ? [(low + high) / 2, high] : [low, (low + high) / 2];
  while (!fits(low) && low > SMALLEST) low -= 0.04;
}

function mount(parent, signal) {
  const stage = { panel: parent.appendChild(document.createElement("div")) };
  const boxes = [...document.querySelectorAll(".st-key-sentence, .st-key-side")];
  const listen = (name, hear) => addEventListener(name, hear, { capture: name === "click", signal });
  stage.counter = pressCounter(signal);

  listen("keydown", (event) => {
    const isBusy = event.target.closest?.(INPUTS) || document.querySelector("[data-testid=stPopoverBody]");
    if (isBusy || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === " " && event.target.closest?.("button")) return;
    if (event.key in MOVES) stage.counter.move(MOVES[event.key]);
    else if (event.key === "Escape") stage.act(["leave", 0]);
    else if (/^[1-9]$/.test(event.key)) stage.panel.querySelectorAll(".choices button")[event.key - 1]?.click();
    else return;
    event.preventDefault();
  });
  listen("click", (event) => {
    const key = (event.target.closest("tr")?.querySelector("[data-pick]") ?? event.target.closest("[data-pick]"))?.dataset.pick;
    if (key !== undefined) stage.act(["pick", key]);
    // After a click with the mouse, space should step, and not press that button again.
    if (event.detail && event.target.closest(".st-key-stage")) event.target.closest("button")?.blur();
  });
  stage.fit = () => {
    cancelAnimationFrame(stage.frame);
    stage.frame = requestAnimationFrame(() => boxes.forEach(fit));
  };
  // A slide arrives in pieces. Fitting waits until this component has its piece.
  const changes = new MutationObserver(() => stage.counter.isWaiting() || stage.fit());
  boxes.forEach((box) => changes.observe(box, { childList: true, subtree: true, characterData: true }));
  listen("resize", stage.fit);
  document.fonts.addEventListener("loadingdone", stage.fit, { signal });
  signal.addEventListener("abort", () => changes.disconnect());
  return stage;
}

function render({ data, parentElement, setTriggerValue, signal }) {
  const stage = (parentElement.stage ??= mount(parentElement, signal));
  stage.act = (action) => setTriggerValue("act", action);
  stage.counter.take({ ...data, first: 0, go: (to) => stage.act(["go", to]) });
  // The server says whether the side needs room, since it is briefly empty between a formula and a table.
  stage.panel.classList.toggle("takes-room", data.takesRoom);
  if (stage.html !== data.html) {
    const focused = document.activeElement?.dataset.pick;
    stage.panel.innerHTML = stage.html = data.html;
    [...stage.panel.querySelectorAll("[data-pick]")].find((button) => button.dataset.pick === focused)?.focus();
  }
  stage.fit();
}
