// Presenter mode: shows what stands beside the picture, and sends the server the room's moves and guesses.
function mount(parent, signal) {
  const stage = { counter: pressCounter(signal) };
  const [sentence, side] = [".st-key-sentence", ".st-key-side"].map((name) => document.querySelector(name));
  const listen = (name, hear) => addEventListener(name, hear, { capture: name === "click", signal });
  const report = (picked) => stage.act(["picked", stage.place, picked]);
  stage.guess = guessing(parent.appendChild(document.createElement("div")), report, signal);

  // Leave leads to the page of the slide on screen, so it waits for one that is on its way.
  stage.leave = () => {
    stage.isLeaving = stage.counter.isWaiting();
    if (!stage.isLeaving) document.querySelector(".st-key-leave :is(a, button)")?.click();
  };
  listen("keydown", (event) => {
    if (!document.querySelector("[data-testid=stPopoverBody]")) hearKey(event, stage.guess, stage.counter.move, stage.leave);
  });
  // After a click with the mouse, space should step, and not press that button again.
  listen("click", (event) => event.detail && event.target.closest(".st-key-stage") && event.target.closest("button")?.blur());
  stage.fit = () => {
    cancelAnimationFrame(stage.frame);
    stage.frame = requestAnimationFrame(() => (fitType(sentence, 1), fitType(side, 1.15)));
  };
  // A slide arrives in pieces. Fitting waits until this component has its piece.
  const changes = new MutationObserver(() => stage.counter.isWaiting() || stage.fit());
  changes.observe(sentence, { childList: true, subtree: true, characterData: true });
  listen("resize", stage.fit);
  document.fonts.addEventListener("loadingdone", stage.fit, { signal });
  signal.addEventListener("abort", () => changes.disconnect());
  window.focus(); // In a frame, as on Community Cloud, keys go to the outer page until then.
  return stage;
}

function render({ data, parentElement, setTriggerValue, signal }) {
  // On the way to another page, Streamlit may draw this once more after the rest of the slide has gone.
  if (!document.querySelector(".st-key-sentence") || !document.querySelector(".st-key-side")) return;
  const stage = (parentElement.stage ??= mount(parentElement, signal));
  const isNew = stage.place !== data.place || stage.html !== data.html;
  Object.assign(stage, { place: data.place, html: data.html, act: (action) => setTriggerValue("act", action) });
  // Streamlit drops a message that comes while the last is on its way, so each one carries the whole guess.
  stage.counter.take({ ...data, first: 0, go: (to) => stage.act(["go", data.place, stage.guess.finish(), to]) });
  stage.guess.show(data.html, data.hasPicture, isNew ? data.picked : null);
  if (isNew) for (const box of document.querySelectorAll("[data-testid=stMain], .st-key-side, .chart")) box.scrollTo(0, 0);
  if (stage.isLeaving) setTimeout(stage.leave);
  stage.fit();
}
