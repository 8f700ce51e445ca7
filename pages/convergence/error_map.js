// Builds the map of final errors, and tells Python which cell was chosen, or that a stale map has
// come into view.

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

export default function ({ parentElement, data, setTriggerValue }) {
  const table = parentElement.querySelector("table");
  table.replaceChildren();
  table.ariaBusy = String(data.stale);
  table.watcher?.disconnect();
  table.watcher = new IntersectionObserver((entries) => {
    if (entries.at(-1).isIntersecting) setTriggerValue("seen", true);
  });
  if (data.stale) table.watcher.observe(table);

  const head = table.createTHead();
  const titles = head.insertRow();
  add(titles, "th", { textContent: data.title, rowSpan: 2, className: "corner" });
  add(titles, "th", { textContent: "Margin τ", colSpan: data.taus.length, scope: "colgroup" });
  const columns = head.insertRow();
  for (const tau of data.taus) add(columns, "th", { textContent: tau, scope: "col" });

  const body = table.createTBody();
  data.rows.forEach(({ label, cells }, r) => {
    const row = body.insertRow();
    add(row, "th", { textContent: label, scope: "row" });
    cells.forEach(({ text, style, playable }, c) => {
      const place = `τ = ${data.taus[c]}, ${data.title.toLowerCase()} ${label}`;
      const button = add(row.insertCell(), "button", {
        textContent: text,
        ariaLabel: `${text} at ${place}`,
        title: playable ? `Watch this run: ${place}` : "The player shows two dimensions only",
        disabled: !playable || data.stale,
        onclick: () => setTriggerValue("cell", [r, c]),
      });
      Object.assign(button.style, style);
    });
  });
}
