async () => {
  const yaml = require("library");
  const text = yaml.dump(input);
  return { length: text.length, last: yaml.load(text).orders.at(-1) };
}
