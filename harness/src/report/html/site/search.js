// Looks a text up in the tables that `Index::tables` in lore/search.rs makes. Every word, weight and limit comes from there.

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const pieces = (text) => text.match(/[\p{Alphabetic}\p{N}]+/gu) ?? [];

/** Returns the search, which gives `{ name, symptom }` for each hit: the best first, and none if nothing fits. */
function searching({ scenarios, terms, unknown, limits, words: { forms, common, codes, short, trouble } }) {
  const known = new Map(Object.entries(forms).flatMap(([endings, starts]) =>
    Object.entries(starts).flatMap(([start, term]) => endings.split(" ").map((ending) => [start + ending, terms[term]]))));
  const isMadeUp = (word) => /\d/.test(word) && !codes.includes(word);
  const isName = (word) => /^[,.:;()]*(".+"[,.:;()]*$|http)/.test(word) ||
    (/[-_]/.test(word) && pieces(word).some((piece) => piece.length > 3 && isMadeUp(piece)));
  const tells = (line) => trouble.some((part) => line.toLowerCase().replaceAll("#failure", "").includes(part));

  return (given) => {
    const lines = given.split("\n");
    const text = [...new Set(lines.length <= short ? lines : lines.filter(tells))].join("\n");
    const words = text.split(/\s+/).filter((word) => !isName(word)).flatMap(pieces)
      .flatMap((word) => [word, ...word.split(/(?<=\p{Ll})(?=\p{Lu})/u)]).map((word) => word.toLowerCase())
      .filter((word) => word.length > 1 && !isMadeUp(word) && !common.includes(word));
    const asked = [...new Set(words.map((word) => known.get(word) ?? word))].map((term) => (Array.isArray(term) ? term : unknown));
    const flat = ` ${pieces(text).join(" ").toLowerCase()} `;
    const rarity = (some) => sum(some.map(([own]) => own));

    const hits = scenarios.flatMap(({ name, symptoms }, number) => {
      const shared = asked.filter(([, weights]) => number in weights);
      const ranked = sum(shared.map(([, weights]) => weights[number]));
      const seen = symptoms.filter((symptom) => flat.includes(symptom.flat));
      const length = seen.flatMap((symptom) => pieces(symptom.flat)).length;
      const fits = length >= limits.symptom || rarity(shared) / rarity(asked) >= limits.share || ranked >= limits.score;
      return shared.length ? { name, symptom: seen[0]?.text, score: ranked + limits.symptomWord * length, fits } : [];
    }).sort((a, b) => b.score - a.score);
    return hits[0]?.fits ? hits.filter((hit) => hit.score >= hits[0].score * limits.leastOfBest) : [];
  };
}
