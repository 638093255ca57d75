// The index's form: it narrows the catalogue by area and level, or replaces it with the hits of a search.

const lore = embedded("lore");
const search = searching(lore);
const [symptom, area, level, found, hits, catalogue] =
  ["symptom", "area", "level", "found", "hits", "catalogue"].map((id) => document.getElementById(id));
const items = new Map(all("li", catalogue).map((item) => [item.dataset.name, item]));

function hitView({ name, symptom }) {
  const item = items.get(name).cloneNode(true);
  if (symptom) item.append(el("small", {}, "Shows this symptom: ", el("code", {}, symptom)));
  return item;
}

function update() {
  const text = symptom.value.trim();
  for (const item of items.values()) {
    item.hidden = ![area, level].every(({ id, value }) => !value || item.dataset[id] === value);
  }
  for (const section of catalogue.children) section.hidden = all("li", section).every((item) => item.hidden);
  catalogue.hidden = text !== "";
  hits.replaceChildren(...(text ? search(text) : []).filter(({ name }) => !items.get(name).hidden).slice(0, lore.limits.hits).map(hitView));

  const count = text ? hits.children.length : [...items.values()].filter((item) => !item.hidden).length;
  const advice = area.value || level.value ? "Try every area and level." : "Try the words of an error or an event.";
  found.textContent = count === 0 ? `No scenario fits. ${advice}` : `${count} ${count === 1 ? "scenario" : "scenarios"}`;
}

addEventListener("input", update);
// After Back, the browser fills the form in again without an event.
addEventListener("pageshow", update);
