// A step, and an attempt's outcome, as elements. What has the class `result` is hidden until its step has ended.

/** The class that colours a step which has ended. */
const standing = (step) => (step.cut_short ? "waiting" : !step.ok ? "bad" : step.assertion ? "good" : "neutral");

function stepView(step, jump) {
  const { command } = step;
  const sign = { good: "✓", bad: "✗" }[standing(step)];
  const mark = sign && el("span", { className: `mark result ${standing(step)}` }, sign);
  // After a question, the narration or a claim would give the answer away.
  const answer = step.ask ? "result" : "";
  const line = command
    ? el("code", { className: "line" }, mark, el("b", {}, "$ "), command.line)
    : el("code", { className: `line ${step.assertion ? answer : ""}` }, mark, el("b", {}, `${step.verb} `), step.text);
  const inputs = (command?.inputs ?? []).map((input) =>
    el("details", {}, el("summary", {}, input.path ?? "standard input"), el("pre", {}, input.text)));
  const remarks = step.cut_short
    ? ["stopped, since an always broke"]
    : [step.result, command?.code && `exit code ${command.code}`, command?.runs > 1 && `ran ${command.runs} times`];
  const result = el("div", { className: "result" },
    command?.stdout && el("pre", {}, command.stdout),
    command?.stderr && el("pre", { className: "stderr" }, command.stderr),
    el("small", {}, remarks.filter(Boolean).join(", ")));
  return el("div", { className: "step" },
    el("button", { onclick: jump, title: "Go to this step" }, clock(step.started)),
    el("div", {},
      step.ask && el("p", { className: "ask" }, prose(step.ask)),
      step.say && el("p", { className: answer }, prose(step.say)),
      line, inputs, result));
}

function outcomeView({ failure, reason, recorded, measured, units = {}, warnings = [], doubts = [] }) {
  const unit = (label) => (Object.hasOwn(units, label) ? units[label] : "");
  const entries = [
    ...Object.entries(recorded).map(([label, value]) => [label, JSON.stringify(value)]),
    ...Object.entries(measured).map(([label, value]) => [label, `${+Number(value).toFixed(3)}${unit(label)}`]),
    ...doubts.map(({ message, help, source }) => ["Doubt", `${source.file}:${source.line}:${source.column}: ${message} (${help})`]),
    ...warnings.map((warning) => ["API warning", warning]),
  ];
  return el("div", {},
    failure ? el("pre", { className: "fault" }, failure) : reason && el("p", {}, reason),
    el("dl", { className: "values" }, entries.flatMap(([label, value]) => [el("dt", {}, label), el("dd", {}, el("code", {}, value))])));
}
