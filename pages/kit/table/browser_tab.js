// What a table page needs of its browser tab: a key that outlasts a reload, and the address.

const ITEM = "pu-lab.workspace";

// The key is stored only while the page is away, so that a duplicated tab does not inherit it.
let earlierKey = sessionStorage.getItem(ITEM) ?? "";
let currentKey = "";
let hasTable = false;
sessionStorage.removeItem(ITEM);
addEventListener("pageshow", () => sessionStorage.removeItem(ITEM));
addEventListener("pagehide", () => {
  if (hasTable) sessionStorage.setItem(ITEM, earlierKey || currentKey);
});

/**
 * Keep the session's key, and report the one from before a reload. See reload.py.
 * @param {{ key: string, awaited: boolean }} data `awaited` asks for a report in any case.
 * @param {(key: string) => void} report
 */
export function keepKey({ key, awaited }, report) {
  currentKey = key;
  hasTable ||= Boolean(earlierKey);
  if (earlierKey || awaited) report(earlierKey || "none");
  earlierKey = "";
}

/** @type {ReturnType<typeof setTimeout> | undefined} */
let waiting;

/**
 * Write the address, with no new entry in the history. Once the page's run has ended, ask for the
 * run that does the `pending` work: asking sooner would cut this one short. See page.py.
 * @param {{ query: string, pending: string | null }} data @param {(pending: string) => void} ask
 */
export function endRun({ query, pending }, ask) {
  hasTable = true;
  const kept = [...new URLSearchParams(location.search)].filter(([k]) => k.startsWith("embed"));
  const parameters = new URLSearchParams([...new URLSearchParams(query), ...kept]);
  history.replaceState(history.state, "", `?${parameters}`);

  const askOnceEnded = () => {
    const hasEnded = document.querySelector("[data-test-script-state=notRunning]");
    if (pending) waiting = setTimeout(hasEnded ? () => ask(pending) : askOnceEnded, 30);
  };
  clearTimeout(waiting);
  askOnceEnded();
}
