// The lines are a date, and optionally a time zone and a locale to format it in. What parses must read back
// from each of the standard's forms.
module.exports = (input) => {
  const [text, timeZone, locale] = input.split("\n");
  const date = new Date(text);
  const time = date.getTime();
  if (!Object.is(time, Date.parse(text))) throw new Error("Date.parse() and the constructor differ");
  if (Number.isNaN(time)) return;
  if (Date.parse(date.toISOString()) !== time) throw new Error(`${date.toISOString()} doesn't read back`);
  // As in V8, a year below 100 is taken for a short one in these forms.
  for (const form of date.getUTCFullYear() >= 100 ? [date.toString(), date.toUTCString()] : []) {
    if (Date.parse(form) !== time - date.getUTCMilliseconds()) throw new Error(`${form} doesn't read back`);
  }
  try {
    if (timeZone) date.toLocaleString(locale, { timeZone, dateStyle: "full", timeStyle: "full" });
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
};
