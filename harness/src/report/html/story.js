// An attempt's steps beside its picture, and the controls that move through both.

/**
 * Returns the elements that tell an attempt, the handler of its keys, and `begin(atStart)`, for when they are in the page.
 * The outcome and `about` are shown only at the end. Each move calls `moved(isAtEnd)`.
 */
function story(given, about, moved) {
  const attempt = { steps: [], watches: [], timeline: [], ...given };
  const times = [attempt.steps.at(-1)?.ended ?? attempt.seconds, attempt.timeline.at(-1)?.at ?? 0, 0.1];
  const end = Math.max(...times) * 1.02;
  const points = moments(attempt, end);
  const last = points.length - 1;
  let position = last;

  const steps = attempt.steps.map((step, index) => stepView(step, () => go(points.findIndex((point) => point.step === index && point.stop))));
  const headings = attempt.steps.map(({ phase }, index) => phase !== attempt.steps[index - 1]?.phase && el("h3", {}, phase));
  const hint = el("p", { className: "hint" }, "Nothing has happened yet. Next shows the first step.");
  const ending = el("div", {}, about, outcomeView(attempt));
  const pane = el("div", { className: "steps", tabIndex: 0, role: "region", ariaLabel: "Steps" },
    hint, ending, steps.flatMap((step, index) => [headings[index], step]));
  const picture = timeline(attempt, end, (at) => go(points.findLastIndex((point) => point.at <= at)));
  const slider = el("input", { type: "range", max: last, ariaLabel: "Time", oninput: () => go(slider.valueAsNumber) });
  const status = el("output");

  function show(to) {
    position = Math.min(Math.max(to, 0), last);
    const { at, step, done } = points[position];
    steps.forEach((element, index) => {
      element.classList.toggle("current", index === step);
      element.classList.toggle("running", index === step && !done);
      element.hidden = index > step;
      if (headings[index]) headings[index].hidden = index > step;
    });
    hint.hidden = step >= 0;
    ending.hidden = position < last;
    // For a reader who steps through, the outcome follows the last step.
    if (position < last) pane.append(ending);
    picture.show(points[position]);
    slider.value = position;
    status.value = step < 0 ? "start" : position === last ? "end" : `step ${step + 1} of ${steps.length}, ${clock(at)}`;
    moved(position === last);
    picture.reveal(points[position]);
  }
  function go(to) {
    show(to);
    const { step, done } = points[position];
    if (position === last) ending.scrollIntoView({ block: "nearest" });
    const current = steps[Math.min(step, steps.length - 1)];
    // Of a step that is taller than the pane, the end has its result.
    current?.scrollIntoView({ block: done && current.offsetHeight > pane.clientHeight ? "end" : "nearest" });
  }
  const goIfAny = (index) => index >= 0 && go(index);
  const next = (kind) => goIfAny(points.findIndex((point, index) => point[kind] && index > position));
  const back = (kind) => goIfAny(points.findLastIndex((point, index) => point[kind] && index < position));

  const button = (text, onclick) => el("button", { onclick }, text);
  const controls = el("div", { className: "controls" },
    button("Start", () => go(0)), button("Back", () => back("stop")), button("Next", () => next("stop")), button("End", () => go(last)),
    slider, status, el("small", {}, "← → a step; with Shift, a change"));
  const panes = el("div", { className: "panes" }, pane, attempt.timeline.length > 0 && picture.element);
  const keys = ({ key, shiftKey }) => steps.length > 0 && ({
    ArrowRight: () => next(shiftKey ? "change" : "stop"),
    ArrowLeft: () => back(shiftKey ? "change" : "stop"),
    Home: () => go(0),
    End: () => go(last),
  })[key];
  const begin = (atStart) => {
    show(atStart && steps.length > 0 ? 0 : last);
    pane.focus();
  };
  return { elements: steps.length > 0 ? [panes, controls] : [panes], keys, begin };
}
