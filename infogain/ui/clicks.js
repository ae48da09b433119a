// If the first click of a double click takes a button away, the second must not press what took its place.
window.infogainClickGuard ??= (() => {
  let first;
  return (event) => {
    const name = event.target.closest?.(".stButton")?.closest("[class*=st-key-]")?.className.match(/st-key-\S+/)[0];
    if (event.detail < 2) first = name;
    else if (name && name !== first) event.stopImmediatePropagation();
  };
})();
addEventListener("click", window.infogainClickGuard, true);
