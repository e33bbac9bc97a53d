module.exports = (acorn, { javascript }) => {
  let problem;
  try {
    acorn.parse("let a; const 東京 = /(?<n>.)\\k<m>/v", { ecmaVersion: "latest" });
  } catch (error) {
    problem = [error.name, error.message, error.pos];
  }
  const tree = acorn.parse(javascript, { ecmaVersion: "latest", sourceType: "module", locations: true });
  // A pattern's value is a RegExp, which JSON has no form for.
  return { problem, tree: JSON.stringify(tree, (key, value) => (value instanceof RegExp ? String(value) : value)) };
};
