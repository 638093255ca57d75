// The filter of "All cases": by id, role, outcome, and the titles of the case and its scenario.

document.getElementById("filter").oninput = ({ target }) => {
  const words = target.value.toLowerCase().split(/\s+/);
  const scenarios = all("#all tbody");
  for (const scenario of scenarios) {
    const heading = scenario.querySelector(".scenario div").textContent;
    const cases = all("tr[data-id]", scenario);
    for (const row of cases) {
      const text = `${heading} ${row.dataset.id} ${row.cells[0].textContent} ${row.dataset.outcomes}`.toLowerCase();
      row.hidden = !words.every((word) => text.includes(word));
    }
    scenario.hidden = cases.every((row) => row.hidden);
  }
  document.getElementById("unmatched").hidden = scenarios.some((scenario) => !scenario.hidden);
};
