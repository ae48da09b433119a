// Streamlit drops a press that comes while the last is on its way. So the presses are counted here, and what
// is sent is the place that they add up to.
const PATIENCE_MS = 3000;

function counter(listening) {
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
    event.stopPropagation();
    const isNext = button.closest("[class*=st-key-next--]");
    if (move(isNext ? 1 : -1)) dispatchEvent(new CustomEvent("infogain-move", { detail: isNext ? "next" : "back" }));
  };
  addEventListener("click", hear, { capture: true, signal: listening.signal });
  const take = (told) => {
    now = told;
    if (wanted === now.place) wanted = null;
  };
  return { move, take, isWaiting };
}
