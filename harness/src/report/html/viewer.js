// The dialog that shows the attempt which the address names: #case=ID&on=CLUSTER&attempt=N&at=start.
// An open case is one entry of the browser's history, and closing it goes back.

function address(names) {
  const given = Object.entries(names).filter(([, value]) => value);
  return `#${new URLSearchParams(given)}`.replaceAll("%3A", ":");
}

/**
 * `find(fragment)` gives nothing if the fragment names no case, a sentence if the page lacks what it names, and otherwise
 * `{ attempt, cluster, atStart, about, remark, tabs }`.
 */
function viewer(find) {
  const dialog = document.getElementById("case");
  const notice = document.getElementById("missing");
  let told;

  function open({ attempt, cluster, atStart, about, remark, tabs = [] }, fromPage) {
    const link = (at) => address({ case: attempt.id, on: cluster, attempt: attempt.attempt, at });
    const time = attempt.outcome === "skipped" ? "" : ` in ${attempt.seconds.toFixed(1)}s`;
    const answers = [
      el("span", { className: `mark ${attempt.outcome}` }, attempt.outcome),
      el("span", {}, `${time} · ${attempt.role}`, attempt.title && `: ${attempt.title}`),
    ];
    told = story(attempt, about, (isAtEnd) => {
      answers.forEach((answer) => (answer.hidden = !isAtEnd));
      const fragment = link(!isAtEnd && "start");
      if (location.hash !== fragment || !history.state) history.replaceState({ fromPage }, "", fragment);
    });
    const header = el("header", {},
      el("h2", { id: "case-id" }, attempt.id),
      el("button", { className: "close", onclick: () => dialog.close() }, "Close"),
      el("p", {}, answers[0], `on ${cluster}`, answers[1], " ", attempt.steps && el("a", { href: link("start") }, "Link to the start")),
      remark && el("p", { className: "remark" }, remark),
      tabs);
    dialog.replaceChildren(header, ...told.elements);
    if (!dialog.open) dialog.showModal();
    all(".tabs [aria-current]", header).forEach((tab) => tab.scrollIntoView({ block: "nearest", inline: "nearest" }));
    told.begin(atStart);
  }

  function route(fromPage) {
    const found = find(location.hash.slice(1));
    notice.hidden = typeof found !== "string";
    if (found?.attempt) return open(found, history.state?.fromPage ?? fromPage);
    told = undefined;
    dialog.close();
    if (!found) return;
    notice.textContent = found;
    notice.scrollIntoView({ block: "nearest" });
  }

  let pressed;
  dialog.addEventListener("pointerdown", ({ target }) => (pressed = target));
  dialog.addEventListener("click", (event) => {
    // A selection that ends outside the dialog is also a click on it.
    if (event.target === dialog && pressed === dialog) dialog.close();
    const link = event.target.closest("a[href^='#']");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    history.replaceState(history.state, "", link.hash);
    route(false);
  });
  dialog.addEventListener("close", () => {
    if (dialog.open || !told) return;
    told = undefined;
    if (history.state?.fromPage) history.back();
    else history.replaceState(null, "", location.href.split("#")[0]);
  });
  addEventListener("hashchange", () => route(!dialog.open));
  addEventListener("keydown", (event) => {
    const action = dialog.open && !(event.altKey || event.ctrlKey || event.metaKey) && told.keys(event);
    if (!action) return;
    event.preventDefault();
    action();
  });
  route(false);
}
