// The module that the scripts in tests/scripts/host share. Its state must be each run's own.
export let calls = 0;

export function tally(words) {
  calls++;
  const counts = new Map();
  for (const word of words) {
    const key = word.replace(/^t(?<digit>\d)$/u, "tag $<digit>");
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return Object.fromEntries(counts);
}
