// Remembers, for this tab alone, whether its session held anything of the visitor's. See guard.py.

/** @typedef {{session: string, holds: string, unsaved: boolean}} Held */

const KEY = "pu-lab.held";

/** @returns {Held | null} */
function held() {
  return JSON.parse(sessionStorage.getItem(KEY) ?? "null");
}

/**
 * @param {{data: {session: string} & Partial<Held>,
 *   setTriggerValue: (name: string, value: string) => void}} component
 */
export default function guard({ data, setTriggerValue }) {
  const before = held();
  const isNew = before?.session !== data.session;
  // Only the mount that knows what is held can report a loss, so the other waits for it.
  if (isNew && data.holds === undefined) return;
  const now = { holds: "", unsaved: false, ...(isNew ? {} : before), ...data };
  sessionStorage.setItem(KEY, JSON.stringify(now));
  if (isNew && (before?.unsaved || before?.holds)) {
    setTriggerValue("lost", before.unsaved ? "ticks" : "table");
  }
  // This stays when the visitor goes to another page, as the ticks do.
  globalThis.onbeforeunload = now.unsaved ? (event) => event.preventDefault() : null;
}
