// Ranks the scenarios against a complaint or a pasted message, after lore/search.rs.

/** What each word of a symptom adds to the score, if the text has that symptom letter for letter. */
const SYMPTOM_WORD = 2;
/** The best scenario fits if it reaches one of these: words of symptoms, its share of the text's terms, or a score. */
const TELLING = { symptom: 4, share: 0.38, score: 20 };
/** A hit with less than this part of the best one's score is left out. */
const LEAST_OF_BEST = 0.5;
const BM25 = { k: 1.2, b: 0.75 };

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** Returns the search, which gives `{ name, symptom }` for each hit: the best first, and none if nothing fits. */
function ranking(scenarios, terms) {
  const entries = scenarios.map(({ name, title, keywords, tags, symptoms, about }) => {
    // What names the trouble counts for more than what explains it.
    const head = terms([name, title, keywords, ...tags, ...symptoms].join(" "));
    const own = [...head, ...head, ...terms(about)];
    return { name, symptoms, length: own.length, uses: Map.groupBy(own, (term) => term) };
  });
  const usualLength = sum(entries.map((entry) => entry.length)) / entries.length;
  const rarity = (term) => Math.log((entries.length + 1) / (entries.filter((entry) => entry.uses.has(term)).length + 0.5));

  function judge({ name, symptoms, length, uses }, words, flat) {
    const shared = words.filter(({ term }) => uses.has(term));
    const damping = BM25.k * (1 - BM25.b + (BM25.b * length) / usualLength);
    const ranked = sum(shared.map(({ term, weight }) => (weight * (BM25.k + 1)) / (1 + damping / uses.get(term).length)));
    const share = sum(shared.map((word) => word.weight)) / sum(words.map((word) => word.weight));
    const seen = symptoms.filter((symptom) => flat.includes(flattened(symptom)));
    const seenWords = seen.flatMap(pieces).length;
    const fits = seenWords >= TELLING.symptom || share >= TELLING.share || ranked >= TELLING.score;
    return { name, symptom: seen[0], score: ranked + SYMPTOM_WORD * seenWords, fits };
  }

  return (given) => {
    const text = trouble(given);
    const words = [...new Set(terms(withoutNames(text)))].map((term) => ({ term, weight: rarity(term) }));
    const flat = flattened(text);
    const hits = entries.map((entry) => judge(entry, words, flat)).sort((a, b) => b.score - a.score);
    return hits[0].fits ? hits.filter((hit) => hit.score >= hits[0].score * LEAST_OF_BEST) : [];
  };
}
