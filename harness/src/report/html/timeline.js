// The picture of an attempt: a lane for each watched object, on one time axis.
// What lies after the moment that is shown is hidden, so that no text search or screen reader finds it.

/** Returns the picture, `show(moment)`, and `reveal(moment)`, which scrolls to the latest change. A click calls `seek(at)`. */
function timeline(attempt, end, seek) {
  const percent = (seconds) => `${(100 * seconds) / end}%`;
  const bar = (from, to, properties, text) => {
    const span = el("span", properties, text);
    Object.assign(span.style, { left: percent(from), width: percent(to - from) });
    return span;
  };
  const track = (bars) => {
    const element = el("div", { className: "track" }, bars);
    element.onclick = ({ clientX }) => {
      const { left, width } = element.getBoundingClientRect();
      seek(((clientX - left) / width) * end);
    };
    return element;
  };

  const lane = (changes) => {
    const [node, state, detail] = ["node", "state", "detail"].map((className) => el("span", { className }));
    const bars = changes.map((change, index) => bar(change.at, changes[index + 1]?.at ?? end, {
      className: change.breaks ? "bad breaks" : change.health,
      title: `${clock(change.at)} ${change.state} ${change.detail ?? ""}`,
    }, change.state));
    const breach = changes.find((change) => change.breaks);
    const note = breach && el("p", { className: "breach bad" },
      `✗ This broke the claim at ${clock(breach.at)}: ${breach.state}`, breach.detail && `, ${breach.detail}`);
    const label = el("div", {}, el("b", {}, changes[0].object), node, state, detail);
    const element = el("div", { className: "lane" }, label, track(bars), note);
    const show = (at) => {
      const now = changes.findLast((change) => change.at <= at);
      element.hidden = !now;
      if (!now) return;
      changes.forEach((change, index) => (bars[index].hidden = change.at > at || (change.health === "gone" && !change.breaks)));
      if (note) note.hidden = breach.at > at;
      node.textContent = now.node ? `on ${now.node}` : "";
      state.textContent = now.state;
      state.className = `state ${now.health}`;
      detail.textContent = now.detail ?? "";
    };
    return { element, show, changes, node: changes.findLast((change) => change.node)?.node ?? "" };
  };

  const steps = attempt.steps.map((step) => bar(step.started, step.ended ?? end, {}));
  const showSteps = (moment) => attempt.steps.forEach((step, index) => {
    const isOver = index < moment.step || (index === moment.step && moment.done);
    Object.assign(steps[index], {
      hidden: index > moment.step,
      className: isOver ? standing(step) : "neutral",
      textContent: isOver ? (step.say ?? step.text) : step.verb,
      title: isOver ? `${step.verb} ${step.text}` : "",
    });
  });

  const element = el("div", { className: "picture", tabIndex: 0, role: "region", ariaLabel: "Timeline" },
    axis(end, percent), el("h3", {}, "steps"), track(steps));
  const lanes = [];
  for (const [name, changes] of Map.groupBy(attempt.timeline, (change) => change.watch)) {
    const own = [...Map.groupBy(changes, (change) => change.object).values()].map(lane);
    // The pods of one node stand together.
    own.sort((a, b) => a.node.localeCompare(b.node));
    const query = attempt.watches.find((watch) => watch.name === name)?.query ?? name;
    element.append(el("h3", {}, query), ...own.map((each) => each.element));
    lanes.push(...own);
  }
  const show = (moment) => {
    element.style.setProperty("--now", percent(moment.at));
    showSteps(moment);
    lanes.forEach((each) => each.show(moment.at));
  };
  const reveal = ({ at, change }) => {
    const past = attempt.timeline.filter((each) => each.at <= at);
    const latest = (!change && past.find((each) => each.breaks)) || past.at(-1);
    lanes.find((each) => each.changes.includes(latest))?.element.scrollIntoView({ block: "nearest" });
  };
  return { element, show, reveal };
}

function axis(end, percent) {
  const power = 10 ** Math.floor(Math.log10(end / 8));
  const gap = [1, 2, 5, 10].map((factor) => factor * power).find((candidate) => end / candidate <= 8);
  const element = el("div", { className: "axis" });
  for (let at = 0; at < end * 0.93; at += gap) {
    element.appendChild(el("span", {}, `${+at.toFixed(2)}s`)).style.left = percent(at);
  }
  return element;
}
