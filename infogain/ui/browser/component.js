// Follows each component's script, and calls its `render` at every run. `signal` aborts when the component
// leaves the page. An error, thrown or passed to `fail`, makes the server do without the component.
export default function (component) {
  const mounted = (component.parentElement.mounted ??= new AbortController());
  const fail = (error) => {
    console.error(error);
    mounted.abort();
    component.setStateValue("failed", true);
  };
  try {
    render({ ...component, signal: mounted.signal, fail });
  } catch (error) {
    fail(error);
  }
  return () => mounted.abort();
}
