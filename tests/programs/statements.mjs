// Statements and scopes. Each statement starts a line, which is what lets a failing program be cut down.
import { condition, creation, effect, expression, items, iterable, literal, object, target, value } from "./expressions.mjs";
import { classOf, functionOf } from "./functions.mjs";
import { destructuring, pattern } from "./patterns.mjs";

const SORTS = "value value value value value value object object array function function generator async stream class".split(" ");
const MAX_DEPTH = 4;

/** A statement that runs the code of a thing of each sort. */
const USES = {
  function: (place, callee) => `log(${callee}(${items(place)}));`,
  generator: (place, callee) => `drive(${callee}(${items(place)}), ${place.choices.below(81)});`,
  async: (place, callee) => `pending.push(${callee}(${items(place)}).then(log, log));`,
  stream: (place, callee) => `pending.push(driveAsync(${callee}(${items(place)}), ${place.choices.below(81)}));`,
  class: (place, callee) => `probe(new (${callee})(${items(place)}));`,
  object: (place, subject) => `probe(${subject});`,
};

function planVariable(place) {
  const sort = place.choices.pick(place.depth > 1 && !place.choices.oneIn(2 * place.depth) ? SORTS.slice(0, 9) : SORTS);
  const isCallable = !["value", "object", "array", "class"].includes(sort);
  return place.plan(sort, isCallable && place.choices.oneIn(2) ? "function" : place.choices.pick(["let", "let", "const", "var"]));
}

function declared(variable) {
  variable.isDeclared = true;
  return variable.name;
}

function declaration(place, variable) {
  const { name, sort, keyword } = variable;
  const { choices } = place;
  let text;
  if (keyword === "function") text = functionOf(place, sort, name);
  else if (sort === "class" && keyword === "let") text = classOf(place, name);
  else if (sort === "value" && keyword !== "const" && choices.oneIn(8)) text = `${keyword} ${name};`;
  else if (sort === "value" && choices.oneIn(5)) text = `${keyword} ${name} = "${"text ".repeat(choices.below(14))}";`;
  else if (sort === "value" && choices.oneIn(6)) text = `${keyword} ${destructuring(place, once(place, variable))};`;
  else text = `${keyword} ${name} = ${creation(place, sort)};`;
  variable.isDeclared = true;
  return text;
}

/** The names for a pattern: the variable's, then those of new ones. */
function once(place, variable) {
  let count = 0;
  return () => (count++ ? declared(place.plan("value", variable.keyword)) : variable.name);
}

/** The lines of a scope. Its variables are planned first, so that some uses come before their declarations. */
export function statements(place, most) {
  const { choices } = place;
  const waiting = choices.some(0, most, () => planVariable(place));
  const own = [...waiting];
  const lines = [];
  for (let left = Math.ceil(most / 2) + choices.below(most); left || waiting.length; ) {
    const declares = waiting.length && (!left || !choices.oneIn(3));
    lines.push(declares ? declaration(place, waiting.shift()) : guardedStatement(place));
    left -= !declares;
  }
  for (const { name, sort } of own) if (USES[sort]) lines.push(guarded(USES[sort](place.deeper(), name)));
  if (own.length && !choices.oneIn(4)) lines.push(`log(${own.map(({ name }) => name).join(", ")});`);
  return lines.map((line) => `${line}\n`).join("");
}

const guarded = (text) => `try {\n${text}\n} catch (error) { log(error); }`;

/** Near the top, an exception should not end the program. */
function guardedStatement(place) {
  const text = statement(place);
  return place.depth === 0 || place.choices.oneIn(8) ? guarded(text) : text;
}

const block = (place, changes) => `{\n${statements(place.block(changes), 2)}}`;

function loop(outer, label) {
  const { choices } = outer;
  const place = outer.block({ depth: outer.depth });
  const labels = label ? [...outer.labels, { label, isLoop: true }] : outer.labels;
  const body = () => `{ tick();\n${statements(place.block({ inLoop: true, labels }), 2)}}`;
  const each = (word, subject) => {
    if (choices.oneIn(6)) return `(${target(place.with({ mayYield: false, mayAwait: false }))} ${word} ${subject()}) ${body()}`;
    const variable = place.plan("value", choices.pick(["let", "const", "var"]));
    const source = subject();
    const head = choices.oneIn(6) ? pattern(place, false, once(place, variable)) : variable.name;
    declared(variable);
    return `(${variable.keyword} ${head} ${word} ${source}) ${body()}`;
  };
  const counted = () => {
    const variable = place.plan("value", choices.pick(["let", "let", "var"]));
    const name = declared(variable);
    const extra = () => (choices.oneIn(5) ? `${choices.pick([effect(place), `later.push(() => ${name})`])}, ` : "");
    const step = choices.pick([`${name}++`, `++${name}`, `${name} += 1`]);
    return `for (${variable.keyword} ${name} = 0; ${extra()}${name} < ${1 + choices.below(3)}; ${extra()}${step}) ${body()}`;
  };
  return choices.weighted([
    [5, counted],
    [3, () => `for ${each("of", () => iterable(place))}`],
    [1, () => `for ${each("in", () => `({ ...${object(place)} })`)}`],
    [1, () => `while (again() && ${condition(place)}) ${body()}`],
    [1, () => `do ${body()} while (${condition(place)} && again());`],
    [place.mayAwait ? 2 : 0, () => `for await ${each("of", () => (choices.oneIn(3) ? iterable(place) : `${expression(place, "stream")}()`))}`],
  ]);
}

function switchStatement(outer) {
  const { choices } = outer;
  const subject = choices.oneIn(2) ? `${value(outer)} & 7` : value(outer);
  const place = outer.block({ inSwitch: true });
  const test = choices.pick([() => choices.below(8), () => literal(place), () => value(place)]);
  const defaultAt = choices.below(8);
  const clauses = choices.some(1, 6, (index) => {
    const head = index === defaultAt ? "default:" : `case ${test()}:`;
    return `${head}\n${choices.oneIn(4) ? "" : statements(place, 1)}${choices.oneIn(2) ? "break;\n" : ""}`;
  });
  return `switch (${subject}) {\n${clauses.join("")}}`;
}

function tryStatement(outer) {
  const { choices } = outer;
  const handler = () => {
    const place = outer.block({ depth: outer.depth });
    const name = declared(place.plan("value", "let"));
    return choices.oneIn(5) ? ` catch ${block(outer)}` : ` catch (${name}) { log(${name});\n${statements(place.with({ depth: place.depth + 1 }), 2)}}`;
  };
  const form = choices.below(3);
  return `try ${block(outer)}${form < 2 ? handler() : ""}${form > 0 ? ` finally ${block(outer)}` : ""}`;
}

function labeled(place) {
  const label = `label${place.labels.length}`;
  return `${label}: ${place.choices.oneIn(3) ? block(place, { labels: [...place.labels, { label }] }) : loop(place, label)}`;
}

function jump(place) {
  const { choices, labels } = place;
  const named = () => {
    const { label, isLoop } = choices.pick(labels);
    return `${isLoop && choices.oneIn(2) ? "continue" : "break"} ${label};`;
  };
  const text = choices.weighted([
    [place.inLoop || place.inSwitch ? 3 : 0, () => "break;"],
    [place.inLoop ? 3 : 0, () => "continue;"],
    [labels.length ? 6 : 0, named],
    [place.mayReturn ? 3 : 0, () => `return ${value(place)};`],
    [1, () => `throw ${value(place)};`],
  ]);
  return choices.oneIn(3) ? text : `if (${condition(place)}) ${text}`;
}

export function statement(place) {
  const { choices } = place;
  const nesting = place.depth > MAX_DEPTH ? 0 : place.depth < 2 ? 3 : Number(!choices.oneIn(3));
  const inner = place.deeper();
  return choices.weighted([
    [8, () => `${effect(place)};`],
    [3, () => `log(${value(place)});`],
    [place.inLoop ? 6 : 0, () => `${target(place)} += ${choices.oneIn(2) ? value(inner) : '"more"'};`],
    [place.depth ? 3 : 0, () => jump(place)],
    [1, () => `later.push(${expression(inner, "function")});`],
    ...Object.entries(USES).map(([sort, use]) => [nesting, () => use(inner, expression(inner, sort))]),
    [nesting * 2, () => `if (${condition(place)}) ${block(place)}${choices.oneIn(2) ? ` else ${block(place)}` : ""}`],
    [nesting * 3, () => loop(place)],
    [nesting * 3, () => tryStatement(place)],
    [nesting, () => switchStatement(place)],
    [nesting, () => labeled(place)],
    [nesting, () => block(place)],
    [!place.isStrict && nesting && choices.oneIn(2), () => `with ({ x0: 1, x1: "b", vx0: 2, f0: log }) ${block(place)}`],
  ]);
}
