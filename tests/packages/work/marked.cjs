module.exports = ({ marked, Marked }, { documents }) => {
  const custom = new Marked({ breaks: true, renderer: { codespan: ({ text }) => `<kbd>${text}</kbd>` } });
  return documents.map((text) => [marked.parse(text), custom.parse(text).length, marked.lexer(text).map((token) => token.type).join()]);
};
