// What JSON.parse() accepts is written in a form that reads back the same, with or without a reviver.
module.exports = (text) => {
  let value;
  try {
    value = JSON.parse(text);
  } catch (error) {
    if (error instanceof SyntaxError) return;
    throw error;
  }
  const written = JSON.stringify(value);
  const revived = JSON.parse(text, (key, member) => member);
  for (const other of [JSON.parse(written), JSON.parse(JSON.stringify(value, null, 2)), revived]) {
    if (JSON.stringify(other) !== written) throw new Error(`${written} came back as ${JSON.stringify(other)}`);
  }
};
