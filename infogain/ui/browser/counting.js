// Streamlit drops a press of Back or Next that comes while the last is on its way. So this adds the presses
// up, and sends the server the step that they reach.
const PATIENCE_MS = 3000;

function pressCounter(signal) {
  let [now, wanted, askedAt] = [null, null, 0];
  const isWaiting = () => wanted !== null && Date.now() < askedAt + PATIENCE_MS;
  const move = (by) => {
    const from = isWaiting() ? wanted : now.place;
    const to = Math.min(Math.max(from + by, now.first), now.last);
    if (to === from) return false;
    [wanted, askedAt] = [to, Date.now()];
    now.go(to);
    return true;
  };
  const hear = (event) => {
    const button = event.target.closest?.(":is([class*=st-key-back--], [class*=st-key-next--]) button");
    if (!button) return;
    const isNext = button.closest("[class*=st-key-next--]");
    if (move(isNext ? 1 : -1)) dispatchEvent(new CustomEvent("infogain-move", { detail: isNext ? "next" : "back" }));
    event.stopPropagation(); // Last, so that after an error Streamlit still gets the click.
  };
  addEventListener("click", hear, { capture: true, signal });
  const take = (range) => {
    now = range;
    if (wanted === now.place) wanted = null;
  };
  return { move, take, isWaiting };
}
