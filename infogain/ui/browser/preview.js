// With its data, a component is sent a preview of each likely next move. The preview shows as soon as the
// move is made, and the server's answer then replaces it.
const SENDING_MS = 10;

function announce(move) {
  dispatchEvent(new CustomEvent("infogain-move", { detail: move }));
}

// Gives a function to call with each run's data. `show` gets that data, and the preview of each move.
function withPreviews(show, signal) {
  let shown;
  const preview = ({ detail: move }) => {
    const { previews } = shown;
    if (!Object.hasOwn(previews, move)) return;
    // The short wait lets the move go to the server first, which then works while this draws.
    setTimeout(() => shown.previews === previews && show((shown = { ...shown, ...previews[move] })), SENDING_MS);
  };
  addEventListener("infogain-move", preview, { signal });
  return (data) => show((shown = data));
}
