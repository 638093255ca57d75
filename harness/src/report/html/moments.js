// The points at which the story of an attempt can stand.

/** A command may end this many seconds before the timeline has the change that ended it. */
const LAG = 0.025;

/**
 * In order. Each has the time up to which changes are shown, and the step then current.
 * `stop` marks those that Next and Back go to: the end of a step, and its start if it asks a question.
 * `change` marks those at which an object changes.
 */
function moments({ steps, timeline: changes }, end) {
  const points = [{ at: 0, step: -1, done: true, stop: true }];
  const add = (at, point) => points.push({ at: Math.max(at, points.at(-1).at), ...point });
  const times = [...new Set(changes.map((change) => change.at))];
  const changesUntil = (limit, step, done) => {
    while (times[0] <= limit) add(times.shift(), { step, done, change: true });
  };
  steps.forEach(({ started, ended = end, ask, command }, step) => {
    // The next step's claim is exact, so the allowance ends with it.
    const seen = command ? Math.max(ended, Math.min(ended + LAG, steps[step + 1]?.ended ?? end)) : ended;
    changesUntil(started, step - 1, true);
    if (ask) add(started, { step, done: false, stop: true });
    changesUntil(seen, step, false);
    add(seen, { step, done: true, stop: true });
  });
  changesUntil(end, steps.length - 1, true);
  add(end, { step: steps.length, done: true, stop: true });
  return points;
}
