// Functions, methods and classes. Each body spends fuel, so that every program ends.
import { condition, expression, FIELDS, items, value } from "./expressions.mjs";
import { pattern, withDefault } from "./patterns.mjs";
import { statements } from "./statements.mjs";

const KEYWORDS = { function: "function", generator: "function*", async: "async function", stream: "async function*" };
const OWN = { hasThis: false, hasSuper: false, hasArguments: true };

/** Some are named like a `var`, which the body may then declare again. */
function parameter(place) {
  const variable = place.plan("value", place.choices.oneIn(3) ? "var" : "let");
  variable.isDeclared = true;
  return variable.name;
}

function parameters(place, count) {
  const { choices } = place;
  if (count !== undefined) return choices.some(count, count, () => parameter(place)).join(", ");
  const list = choices.some(0, 3, () =>
    choices.weighted([
      [6, () => parameter(place)],
      [2, () => withDefault(place, parameter(place))],
      [1, () => `${pattern(place, false, () => parameter(place))} = {}`],
    ]),
  );
  if (choices.oneIn(8)) list.push(`...${parameter(place)}`);
  return list.join(", ");
}

/** The parameters and the body. `first(place)` gives a statement to start with. */
function signatureAndBody(outer, sort, changes, { count, arrow = "", first } = {}) {
  const place = outer.function(changes);
  const list = parameters(place, count);
  place.mayAwait = sort === "async" || sort === "stream";
  place.mayYield = sort === "generator" || sort === "stream";
  if (arrow && place.choices.oneIn(2)) return `(${list}) => (tick(), ${value(place)})`;
  const becomesStrict = /^[\w, ]*$/.test(list) && place.choices.oneIn(10);
  place.isStrict ||= becomesStrict;
  const start = `${becomesStrict ? '"use strict"; ' : ""}tick();\n${first?.(place) ?? ""}`;
  const body = statements(place, 2);
  return `(${list})${arrow} { ${start}${body}${first || place.choices.oneIn(4) ? "" : `return ${place.choices.pick([value, value, condition])(place)};\n`}}`;
}

export function functionOf(place, sort, name) {
  const mayBeArrow = name === undefined && (sort === "function" || sort === "async");
  if (mayBeArrow && place.choices.oneIn(2))
    return `${sort === "async" ? "async " : ""}${signatureAndBody(place, sort, {}, { arrow: " =>" })}`;
  const inner = place.with({ variables: [...place.variables], ownCount: 0 });
  if (name === undefined && place.choices.oneIn(3)) name = inner.plan(sort, "function").name;
  return `${KEYWORDS[sort]} ${name ?? ""}${signatureAndBody(inner, sort, OWN)}`;
}

/** From the parameters on. `count` fixes their number. */
export function methodOf(place, count, first) {
  return signatureAndBody(place, "function", { ...OWN, hasThis: true, hasSuper: true }, { count, first });
}

/** V8 evaluates computed keys before it checks the heritage. */
function classMember(place, mayCompute) {
  const { choices } = place;
  const prefix = choices.oneIn(5) ? "static " : "";
  const key = () => (mayCompute && choices.oneIn(4) ? `["k" + ${value(place)}]` : choices.pick(FIELDS));
  const initializer = () => place.function({ hasThis: true, hasSuper: true, hasArguments: false, mayReturn: false });
  return choices.weighted([
    [3, () => `${prefix}${key()} = (tick(), ${value(initializer())});`],
    [2, () => `${prefix}m${methodOf(place)}`],
    [1, () => `${prefix}get ${key()}${methodOf(place, 0)}`],
    [1, () => `${prefix}set ${key()}${methodOf(place, 1)}`],
    [choices.oneIn(2), () => `static {\n${statements(initializer(), 2)}}`],
  ]);
}

export function classOf(outer, name = "") {
  const { choices } = outer;
  const head = outer.with({ isStrict: true, depth: outer.depth + 1 });
  const heritage = choices.oneIn(2) ? `extends (${expression(head, "class")}) ` : "";
  const hasOwnPrivate = choices.oneIn(2);
  const place = head.with({ hasPrivate: outer.hasPrivate || hasOwnPrivate });
  const members = choices.some(0, 3, () => classMember(place, !heritage));
  if (hasOwnPrivate) {
    members.unshift("#field = 1;", `#method${methodOf(place)}`);
    members.push("get #pair() { return log(this.#field); }", "set #pair(value) { this.#field = log(value); }");
  }
  const callSuper = (inner) => {
    // V8 doesn't iterate a last argument that is a spread, if the base class has no constructor of its own.
    const list = items(inner.with({ hasThis: choices.oneIn(20), hasSuper: false }));
    const call = `super(${list}${list.includes("...") ? ", 0" : ""})`;
    return `${choices.pick([call, call, call, `(() => ${call})()`, `try { ${call}; } finally { log(0); }`])};\n`;
  };
  if (choices.oneIn(2)) members.push(`constructor${methodOf(place, undefined, heritage ? callSuper : () => "")}`);
  return `class ${name} ${heritage}{\n${members.map((member) => `${member}\n`).join("")}}`;
}
