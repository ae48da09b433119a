// Keeps a visitor's tables in IndexedDB, and hands them back. The other half is storage.py.
//
// The server says what should be stored, and `reconcile` makes it so. A message to the server can be lost,
// so it is repeated until the server's data shows that it arrived.
// Other tabs write too, so a table is replaced only if it is still as this tab last saw it.
// Database "infogain", version 1: "tables" holds a JSON text by key, and "files" a file by the same key.

const MAX_SENT = 15e6; // Characters. Streamlit hangs up on a much longer message.
const PATIENCE = 20e3;
const APP = "[data-testid=stApp]";

function opened() {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open("infogain", 1);
    request.onupgradeneeded = () => ["tables", "files"].map((name) => request.result.createObjectStore(name));
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
    setTimeout(reject, PATIENCE, new Error("The database did not open."));
  });
}

async function transact(mode, act) {
  const database = await opened();
  try {
    return await new Promise((resolve, reject) => {
      const transaction = database.transaction(["tables", "files"], mode);
      const requests = act(transaction.objectStore("tables"), transaction.objectStore("files"));
      transaction.oncomplete = () => resolve(requests.map((request) => request.result));
      transaction.onabort = () => reject(transaction.error);
    });
  } finally {
    database.close();
  }
}

// Two tabs may have one table open. Each holds its own copy of the choices, to come back to after a reload.
function inThisTab(act) {
  try {
    return act(sessionStorage);
  } catch {
    return null;
  }
}

// The digest of a record's file or cells: undefined if there is no record, and "" if it is damaged.
function digestOf(record) {
  try {
    return record && String(JSON.parse(record).digest ?? "");
  } catch {
    return "";
  }
}

async function everythingStored() {
  const [keys, records, withFile] = await transact("readonly", (tables, files) => [
    tables.getAllKeys(),
    tables.getAll(),
    files.getAllKeys(),
  ]);
  let room = MAX_SENT;
  return keys.map((key, place) => {
    const [latest, own] = [String(records[place]), inThisTab((tab) => tab.getItem(`infogain ${key}`))];
    const record = own && digestOf(own) === digestOf(latest) ? own : latest;
    const fits = record.length <= room;
    if (fits) room -= record.length;
    return { key: String(key), record: fits ? record : "", has_file: withFile.includes(key), digest: digestOf(latest) };
  });
}

function troubleOf(error) {
  return error?.name === "QuotaExceededError" ? "full" : "blocked";
}

// Why `record` must not replace the `stored` one, if another tab has been at it since this one saw `seen`.
function conflict(record, stored, seen) {
  const [ours, theirs] = [digestOf(record), digestOf(stored)];
  if (theirs === seen || theirs === ours) return null;
  if (theirs === undefined) return "gone";
  if (!JSON.parse(record).cells) return null; // The launcher's file has changed on the disk.
  return ours === seen ? "outdated" : "clash";
}

// A file that the server made comes as gzip in base64.
function unpacked(text) {
  const packed = new Blob([Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))]);
  return new Response(packed.stream().pipeThrough(new DecompressionStream("gzip")));
}

async function store(key, { record, name, size, packed }, { seen }, handed) {
  inThisTab((tab) => (tab.removeItem(`infogain ${key}`), tab.setItem(`infogain ${key}`, record)));
  let trouble;
  const [, count] = await transact("readwrite", (tables, files) => {
    const stored = tables.get(key);
    stored.onsuccess = () => (trouble = conflict(record, stored.result, seen.get(key))) || tables.put(record, key);
    return [stored, files.count(key)];
  });
  if (trouble) {
    inThisTab((tab) => tab.removeItem(`infogain ${key}`));
    return trouble;
  }
  seen.set(key, digestOf(record));
  // Otherwise the browser may clear the storage of a site that has not been visited for a while.
  window.infogainPersisted ??= navigator.storage?.persist?.().catch(() => false);
  if (name === null || count) return null;
  const file = packed ? unpacked(packed) : handed.findLast((file) => file.name === name && file.size === size);
  // The bytes are copied, since a File may be stored as a mere pointer to the disk.
  const bytes = await file?.arrayBuffer().catch(() => null);
  if (!bytes) return "absent";
  await transact("readwrite", (_, files) => [files.put(new Blob([bytes]), key)]);
  return null;
}

async function forget(key) {
  inThisTab((tab) => tab.removeItem(`infogain ${key}`));
  await transact("readwrite", (tables, files) => [tables.delete(key), files.delete(key)]);
}

// Sends a stored file to the server, by putting it into a hidden uploader.
async function handBack({ key, name, uploader }, visit) {
  const input = document.querySelector(`.st-key-${uploader} input[type=file]`);
  if (!input || input.disabled || visit.used.has(input)) return;
  visit.used.add(input);
  const [file] = await transact("readonly", (_, files) => [files.get(key)]).catch(() => []);
  const isReadable = file instanceof Blob && (await file.slice(0, 1).arrayBuffer().catch(() => false));
  if (!isReadable) return visit.troubles.set(key, "absent");
  const transfer = new DataTransfer();
  transfer.items.add(new File([file], name));
  input.files = transfer.files;
  input.dispatchEvent(new Event("change", { bubbles: true }));
}

async function storeAll(data, visit, handed) {
  for (const key of data.forgotten.slice(visit.forgotten)) {
    await forget(key).catch(() => {});
    visit.forgotten += 1;
    // There may be room now for what did not fit.
    for (const other of [key, ...visit.troubles.keys()]) visit.written.delete(other);
    for (const known of [visit.troubles, visit.seen]) known.delete(key);
  }
  // The server has moved a table that clashed to a new key.
  for (const [key, trouble] of visit.troubles) {
    if (trouble === "clash" && !data.tables[key]) for (const known of [visit.troubles, visit.written]) known.delete(key);
  }
  for (const [key, table] of Object.entries(data.tables)) {
    // A file that is uploaded again is to be stored, even if it was forgotten.
    if (table.uploads > (visit.uploads.get(key) ?? 0)) for (const known of [visit.seen, visit.written]) known.delete(key);
    visit.uploads.set(key, table.uploads);
    const hasCome = table.packed && visit.troubles.get(key) === "absent";
    if (visit.written.get(key) === table.record && !hasCome) continue;
    const trouble = await store(key, table, visit, handed).catch(troubleOf);
    visit.written.set(key, table.record);
    if (trouble) visit.troubles.set(key, trouble);
    else visit.troubles.delete(key);
  }
}

// If Streamlit stops showing its state, it is taken to be ready.
function appState() {
  const { testConnectionState = "CONNECTED", testScriptState = "notRunning" } = document.querySelector(APP)?.dataset ?? {};
  return { isConnected: testConnectionState === "CONNECTED", isIdle: testScriptState === "notRunning" };
}

async function reconcile(storage) {
  const { data } = storage;
  if (storage.visit?.name !== data.visit) {
    const found = await everythingStored().catch(() => []);
    storage.visit = { name: data.visit, found, forgotten: 0, written: new Map(), troubles: new Map() };
    const seen = new Map(found.map(({ key, digest }) => [key, digest]));
    Object.assign(storage.visit, { seen, uploads: new Map(), used: new WeakSet() });
  }
  const { visit } = storage;
  // Nothing is written before the server has seen what is there.
  const owesAnswer = !data.hasAnswered && (visit.found.length > 0 || data.isWaiting);
  if (!owesAnswer) await storeAll(data, visit, storage.handed);
  if (data.wanted) await handBack(data.wanted, visit);

  const troubles = Object.fromEntries(visit.troubles);
  const hasNews = Object.keys({ ...troubles, ...data.troubles }).some((k) => troubles[k] !== data.troubles[k]);
  const { isConnected, isIdle } = appState();
  // After a lost connection the server may have restarted. A message makes it run now, not at the next click.
  if (isConnected && isIdle && data === storage.data && Date.now() > storage.due && (owesAnswer || hasNews || storage.wasCut)) {
    storage.say("said", { visit: visit.name, found: owesAnswer ? visit.found : null, troubles });
    Object.assign(storage, { due: Date.now() + 2000, wasCut: false });
  }
}

function started() {
  const storage = { handed: [], wasCut: false, work: Promise.resolve() };
  storage.wake = () => (storage.work = storage.work.then(() => reconcile(storage)).catch(storage.fail));
  const take = (files) => (storage.handed = [...storage.handed, ...(files ?? [])].slice(-8));
  addEventListener("change", (event) => take(event.target.files), true);
  addEventListener("drop", (event) => take(event.dataTransfer.files), true);
  addEventListener("infogain pasted", (event) => take([event.detail]));
  addEventListener("focus", () => storage.visit?.written.clear()); // To learn what other tabs have done.
  new MutationObserver(() => {
    storage.wasCut ||= !appState().isConnected;
    storage.wake();
  }).observe(document.querySelector(APP) ?? document.body, { attributeFilter: ["data-test-connection-state", "data-test-script-state"] });
  setInterval(storage.wake, 500);
  return storage;
}

function render({ data, setTriggerValue, fail }) {
  window.infogainStorage ??= started();
  Object.assign(window.infogainStorage, { data, say: setTriggerValue, fail, due: 0 }).wake();
}
