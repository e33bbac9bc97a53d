// Runs in each engine. run.mjs adds the call of timeAll(), which prints [name, size, nanoseconds, digest] for each case.


const BATCH_MS = 0.5;
const BATCHES = 7;
const SLOW_MS = 40;

const AsyncFunction = (async () => {}).constructor;
const word = (index) => ["alpha", "bravo", "Charlie", "delta", "echo"][index % 5] + ((index * 7919) % 1000003);

function digest(value) {
  const plain = (key, part) => (typeof part === "bigint" ? part.toString(16) : part instanceof Map || part instanceof Set ? [...part] : part);
  const text = JSON.stringify(value, plain) ?? "";
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = (hash * 31 + text.charCodeAt(at)) | 0;
  return hash;
}

/** The best batch, which is the one that the machine disturbed least. */
async function measure(repeat) {
  const once = async (count) => {
    const start = performance.now();
    await repeat(count);
    return performance.now() - start;
  };
  let count = 1;
  let best;
  while ((best = await once(count)) < BATCH_MS || (best < SLOW_MS && (best = await once(count)) < BATCH_MS)) count *= 3;
  for (let batch = 0; batch < (best > SLOW_MS ? 1 : BATCHES); batch++) best = Math.min(best, await once(count));
  return (best * 1e6) / count;
}

// eslint-disable-next-line no-unused-vars
async function timeAll(plan) {
  for (const { name, size, setup, expression } of plan) {
    const list = (make) => Array.from({ length: size }, (_, index) => make(index));
    const step = expression.startsWith("{") ? expression : `result = ${expression}`;
    const loop = `${expression.includes("await") ? "async " : ""}(turns) => { let result; while (turns--) ${step}; return result; }`;
    try {
      const repeat = await new AsyncFunction("n", "list", "word", `${setup}; return ${loop}`)(size, list, word);
      const answer = digest(await repeat(1));
      console.log(JSON.stringify([name, size, await measure(repeat), answer]));
    } catch (error) {
      console.log(JSON.stringify([name, size, null, String(error)]));
    }
  }
}
