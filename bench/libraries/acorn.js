async () => {
  const counts = {};
  const visit = (node) => {
    if (node.type) counts[node.type] = (counts[node.type] ?? 0) + 1;
    for (const child of Object.values(node)) if (child && typeof child === "object") visit(child);
  };
  visit(require("library").parse(input.source, { ecmaVersion: "latest" }));
  return counts;
}
