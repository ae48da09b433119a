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

// A number box drops a comma, so 2,5 would be 25. This keeps the digits after a comma or point only if
// there are three of them, as in 1,000.
window.infogainWholeGuard ??= (() => {
  let box, after;
  return (event) => {
    if (event.target.type !== "number") return;
    if (event.type === "keydown" && /^(.|Shift)$/.test(event.key) && !event.ctrlKey && !event.metaKey) return;
    const typed = event.type === "beforeinput" ? event.data : null;
    if (event.target !== box || !typed || event.inputType !== "insertText") after = undefined;
    box = event.target;
    if (!typed || (after === undefined && !/[.,]/.test(typed))) return;
    event.preventDefault();
    const [whole, ...groups] = (after === undefined ? typed : `,${after}${typed}`).split(/[.,]/);
    after = groups.at(-1).length === 3 ? undefined : groups.at(-1);
    const digits = whole + groups.filter((group) => group.length === 3).join("");
    if (digits) document.execCommand("insertText", false, digits);
  };
})();
for (const type of ["beforeinput", "focusout", "pointerdown", "keydown"]) {
  addEventListener(type, window.infogainWholeGuard, true);
}
