// What every script builds its elements with.

/** Builds an element. Strings among the children become text nodes, so a report's text is never markup. */
function el(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat().filter(Boolean));
  return element;
}

const all = (selector, within = document) => [...within.querySelectorAll(selector)];

/** The JSON that the page holds under this id. */
const embedded = (id) => JSON.parse(document.getElementById(id).textContent);

/** Narration, with `backticks` as code. */
const prose = (text) => text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? el("code", {}, part) : part));

const clock = (seconds) => `+${seconds.toFixed(1)}s`;
