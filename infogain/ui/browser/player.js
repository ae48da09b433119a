export default function ({ data, parentElement, setTriggerValue }) {
  const listening = (parentElement.listening ??= new AbortController());
  parentElement.counter ??= counter(listening);
  parentElement.counter.take({ ...data, go: (to) => setTriggerValue("go", to) });
  return () => listening.abort();
}
