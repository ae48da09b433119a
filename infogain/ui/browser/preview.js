// Shows what the server sent ahead for a move, as soon as it is made. The server's answer has the last word.
const SENDING_MS = 10;

function announce(move) {
  dispatchEvent(new CustomEvent("infogain-move", { detail: move }));
}

function follower(show) {
  let shown;
  // The short wait lets the move go to the server first, which then works while this draws.
  const follow = (move) => {
    const { foreseen } = shown;
    if (!Object.hasOwn(foreseen, move)) return;
    setTimeout(() => shown.foreseen === foreseen && show((shown = { ...shown, ...foreseen[move] })), SENDING_MS);
  };
  const hearing = new AbortController();
  addEventListener("infogain-move", ({ detail }) => follow(detail), hearing);
  return { take: (data) => show((shown = data)), stop: () => hearing.abort() };
}
