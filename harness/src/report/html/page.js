// Finds the cell of the report that an address names.

const rows = all("#all tr[data-id]");
const heads = all("#all thead th[title]");

function findCell(fragment) {
  const { case: id, on, attempt, at } = Object.fromEntries(new URLSearchParams(fragment));
  if (id === undefined) return undefined;
  const row = rows.find((each) => each.dataset.id === id);
  if (!row) return `This report has no case ${id}.`;
  const column = all(".sign", row).findLastIndex((sign, index) => sign.href && (!on || heads[index].title === on));
  if (column < 0) return `This report has no run of ${id} on ${on}.`;
  const found = cell(row, column, attempt);
  return found.attempt ? { ...found, atStart: at === "start" } : `This report has no attempt ${attempt} of ${id} on ${found.cluster}.`;
}

/** Without a `chosen` attempt, the first that did not pass. */
function cell(row, column, chosen) {
  const cluster = heads[column].title;
  const attempts = embedded(`${row.id.replace("row", "data")}-${column}`);
  const attempt = chosen
    ? attempts.find((each) => `${each.attempt}` === chosen)
    : (attempts.find((each) => each.outcome !== "passed") ?? attempts[0]);
  const text = row.parentElement.querySelector("template").content.cloneNode(true);
  const about = text.hasChildNodes() && el("details", { className: "about" }, el("summary", {}, "About this scenario"), text);
  const versions = all(".sign", row).map((sign, index) => {
    const tab = sign.cloneNode(true);
    tab.prepend(...[...heads[index].childNodes].map((part) => `${part.textContent} `));
    tab.ariaCurrent = index === column ? "true" : null;
    return tab;
  });
  const repeats = attempts.map((each) => el("a", {
    className: `sign ${each.outcome}`,
    ariaCurrent: each === attempt ? "true" : null,
    href: address({ case: row.dataset.id, on: cluster, attempt: each.attempt }),
  }, `attempt ${each.attempt}`));
  const nav = (ariaLabel, links) => links.length > 1 && el("nav", { className: "tabs", ariaLabel }, links);
  return { attempt, cluster, about, tabs: [nav("Versions", versions), nav("Attempts", repeats)] };
}

viewer(findCell);
