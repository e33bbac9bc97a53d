async () => {
  const Papa = require("library");
  const { data } = Papa.parse(input.csv, { header: true, dynamicTyping: true });
  const large = data.filter((row) => row.amount > 500);
  return { rows: data.length, length: Papa.unparse(large).length, first: large[0] };
}
