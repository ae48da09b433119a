// A sentence that shows its preview as soon as a move is made.
function render({ data, parentElement, signal }) {
  const line = parentElement.querySelector(".sentence");
  parentElement.take ??= withPreviews(({ words }) => line.textContent !== words && (line.textContent = words), signal);
  parentElement.take(data);
}
