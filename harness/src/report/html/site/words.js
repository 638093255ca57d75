// Text to the terms that a search compares, after lore/words.rs.

/** A paste with more lines than this is mostly about what is well. */
const SHORT = 12;
const TROUBLE = new RegExp("warn|err|(?<!#)fail|reason:|message:|back-?off|denied|refused|forbidden|invalid|cannot|can't|unable|" +
  "exceed|killed|evict|terminating|pending|released|notready|timed|exception|fatal|panic", "i");

const pieces = (text) => text.match(/[\p{L}\p{N}]+/gu) ?? [];

/** Only its words, so that one text is found in another whatever its case, punctuation and line breaks. */
const flattened = (text) => ` ${pieces(text).join(" ").toLowerCase()} `;

/** A hash, a count or an age. An HTTP status or the exit code of a signal is none. */
const isMadeUp = (word) => /\d/.test(word) && !/^(137|143|40[13]|50[234]|base64)$/.test(word);

const stem = (word) => word
  .replace(/(..)ie[sd]$/, "$1y")
  .replace(/(..[^su])s$/, "$1")
  .replace(/(...)(ing|ed|ion)$/, "$1")
  .replace(/(...)e$/, "$1")
  .replace(/(.)\1$/, "$1");

/** In small letters. `BackOff` gives `backoff`, `back` and `off`. */
const withParts = (word) => [...new Set([word, ...word.split(/(?<=\p{Ll})(?=\p{Lu})/u)])].map((part) => part.toLowerCase());

/** Returns the function that gives a text's terms. The words of a line of `synonyms` count as one. */
function vocabulary({ common, synonyms }) {
  const ignored = new Set(common.split(/\s+/));
  const groups = synonyms.split("\n").filter((line) => !line.startsWith("#")).map((line) => line.split(" ").map(stem));
  const firsts = new Map(groups.flatMap((group) => group.map((each) => [each, group[0]])));
  const isTelling = (word) => word.length > 1 && !isMadeUp(word) && !ignored.has(word);
  return (text) => pieces(text).flatMap(withParts).filter(isTelling).map(stem).map((each) => firsts.get(each) ?? each);
}

/** What a text says of its trouble: of a long one, only the lines that tell of any. */
function trouble(text) {
  const lines = text.trim().split("\n");
  return lines.filter((line) => lines.length <= SHORT || TROUBLE.test(line)).join("\n");
}

/** Without the names of the user's own things: those in quotes, and those with a generated part or an address. */
function withoutNames(text) {
  const isGenerated = (word) => /[-_]/.test(word) && pieces(word).some((piece) => piece.length > 3 && isMadeUp(piece));
  return text.split(/\s+/).filter((word) => !/^\(?(".+"[,.:;)]*$|http)/.test(word) && !isGenerated(word)).join(" ");
}
