// Counts the presses of a page's Back and Next.
function render({ data, parentElement, setTriggerValue, signal }) {
  parentElement.counter ??= pressCounter(signal);
  parentElement.counter.take({ ...data, go: (to) => setTriggerValue("go", to) });
}
