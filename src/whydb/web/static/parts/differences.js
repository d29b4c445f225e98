// Which words differ between the lines that a diff removes and those that it adds in their place.

const TOKEN = /[\p{L}\p{N}_]+|\s+|./gsu;
const MOST_COMPARISONS = 250_000;
const LEAST_SHARED = 0.5; // Of the shorter side. With less, nearly all would be marked.

/** For each line of a unified diff, without its sign, a list of `{ text, isChanged }`. */
export function wordsOfDiff(lines) {
  const words = lines.map((line) => (line.slice(1).match(TOKEN) ?? []).map((text) => ({ text })));
  const signs = lines.map((line) => line[0] ?? " ").join("");
  for (const run of signs.matchAll(/(?<!-)(-+)(\++)/dg)) {
    const [removed, added] = run.indices.slice(1).map((range) =>
      words
        .slice(...range)
        .flat()
        .filter((word) => word.text.trim()),
    );
    markUnshared(removed, added);
  }
  return words.map(joinNeighbours);
}

function markUnshared(removed, added) {
  if (removed.length * added.length > MOST_COMPARISONS) return;
  const shared = longestCommon(removed, added);
  if (shared.size / 2 < LEAST_SHARED * Math.min(removed.length, added.length)) return;
  for (const word of [...removed, ...added]) word.isChanged = !shared.has(word);
}

/** The words of both lists that make up their longest common subsequence. */
function longestCommon(one, other) {
  const lengths = Array.from({ length: one.length + 1 }, () => new Uint16Array(other.length + 1));
  for (let i = one.length - 1; i >= 0; i--) {
    for (let j = other.length - 1; j >= 0; j--) {
      const isSame = one[i].text === other[j].text;
      lengths[i][j] = isSame
        ? lengths[i + 1][j + 1] + 1
        : Math.max(lengths[i + 1][j], lengths[i][j + 1]);
    }
  }
  const shared = new Set();
  for (let i = 0, j = 0; i < one.length && j < other.length;) {
    if (one[i].text === other[j].text) shared.add(one[i++]).add(other[j++]);
    else if (lengths[i + 1][j] >= lengths[i][j + 1]) i++;
    else j++;
  }
  return shared;
}

/** A space between two changed words counts as changed. */
function joinNeighbours(words) {
  const pieces = [];
  for (const [index, { text, isChanged: own }] of words.entries()) {
    const isBetween = !text.trim() && words[index - 1]?.isChanged && words[index + 1]?.isChanged;
    const isChanged = Boolean(own || isBetween);
    if (pieces.at(-1)?.isChanged === isChanged) pieces.at(-1).text += text;
    else pieces.push({ text, isChanged });
  }
  return pieces;
}
