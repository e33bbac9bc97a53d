/** Checks one file against a minimal library, as the type checker is most of the compiler. */
function check(ts, text) {
  const builtins = ["Array<T>", "Boolean", "CallableFunction", "Function", "IArguments", "NewableFunction", "Number", "Object", "RegExp", "String"];
  const source = ts.createSourceFile("a.ts", text + builtins.map((name) => `interface ${name} {}`).join("\n"), ts.ScriptTarget.ESNext);
  const host = {
    getSourceFile: () => source,
    getDefaultLibFileName: () => "lib.d.ts",
    getCurrentDirectory: () => "/",
    getCanonicalFileName: (name) => name,
    useCaseSensitiveFileNames: () => true,
    readFile: () => undefined,
    fileExists: (name) => name === "a.ts",
  };
  const program = ts.createProgram(["a.ts"], { strict: true, noLib: true, types: [] }, host);
  return program.getSemanticDiagnostics().map((problem) => ts.flattenDiagnosticMessageText(problem.messageText, "\n"));
}

module.exports = (ts, { typescript }) => ({
  emitted: ["es5", "esnext"].map((target) => ts.transpileModule(typescript, { compilerOptions: { target, module: "commonjs", sourceMap: true } })),
  problems: check(ts, "type Pick1<T, K extends keyof T> = { [P in K]: T[P] };\nconst a: Pick1<{ x: number; y: string }, 'x'> = { x: '1' };\na.y;\n"),
});
