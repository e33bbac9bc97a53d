// Expressions of each sort. Every operation is in parentheses, so that any of them can be an operand.
import { classOf, functionOf, methodOf } from "./functions.mjs";
import { assignmentPattern } from "./patterns.mjs";
import { statement } from "./statements.mjs";

const LITERALS = `0 1 1 2 2 3 5 7 31 32 255 (-1) (-2) (-0) 0.5 (-1.5) 1e21 65536 46341 1073741824 2147483647 2147483648 (-2147483648)
  4294967295 9007199254740991 NaN Infinity "" "1" "a" "b" "0x10" "東" null undefined true false`.split(/\s+/);
const ARITHMETIC = "+ + + - - * * / % & | ^ << >> >>>".split(" ");
const COMPARISONS = "< <= > >= == != === !==".split(" ");
const LOGICAL = ["&&", "||", "??"];
const TYPES = ["number", "string", "undefined", "object", "function", "boolean"];
export const FIELDS = ["a", "b", "c"];
const MAX_HEIGHT = 3;
const MAX_DEPTH = 3;

export const literal = (place) => place.choices.pick(LITERALS);

const isLeaf = (place) => place.choices.below(MAX_HEIGHT) < place.height;

/** An array's index is masked, as a huge one would make a spread of it endless. */
function member(place) {
  const { choices } = place;
  const inner = place.deeper();
  return choices.weighted([
    [4, () => `${object(inner)}.${choices.pick(FIELDS)}`],
    [2, () => `${object(inner)}[${value(inner)}]`],
    [2, () => `${array(inner)}[${choices.oneIn(2) ? choices.below(3) : `${value(inner)} & 3`}]`],
    [place.hasThis ? 3 : 0, () => `this.${choices.pick(FIELDS)}`],
    [place.hasPrivate && place.hasThis ? 3 : 0, () => `this.#${choices.pick(["field", "field", "pair"])}`],
    [place.hasSuper ? 1 : 0, () => `super.${choices.pick(FIELDS)}`],
    [place.hasArguments ? 1 : 0, () => `arguments[${choices.below(3)}]`],
  ]);
}

export function target(place) {
  return (!place.choices.oneIn(4) && place.find("value", true)) || member(place);
}

export function items(place) {
  const { choices } = place;
  return choices.some(0, 3, () => (choices.oneIn(8) ? `...${iterable(place)}` : value(place))).join(", ");
}

function call(place) {
  const { choices } = place;
  return choices.weighted([
    [5, () => `${expression(place, "function")}${choices.oneIn(8) ? "?." : ""}(${items(place)})`],
    [2, () => `${object(place)}${choices.pick([".m?.", "?.m?.", '["m"]?.'])}(${items(place)})`],
    [1, () => `${expression(place, "function")}.call(${object(place)}, ${value(place)})`],
    [1, () => `${array(place)}.map(${expression(place, "function")})[0]`],
    [1, () => `tag\`a\${${value(place)}}\\n\${${value(place)}}\``],
    [1, () => `${expression(place, "generator")}(${items(place)}).next().value`],
    [place.hasSuper ? 2 : 0, () => `super.m?.(${items(place)})`],
    [place.hasPrivate && place.hasThis ? 2 : 0, () => `this.#method(${items(place)})`],
  ]);
}

export function effect(place) {
  const { choices } = place;
  const inner = place.deeper();
  return choices.weighted([
    [5, () => `(${target(inner)} = ${value(inner)})`],
    [5, () => `(${target(inner)} ${choices.pick(ARITHMETIC)}= ${value(inner)})`],
    [2, () => `(${target(inner)} ${choices.pick(LOGICAL)}= ${value(inner)})`],
    [2, () => `(${target(inner)}${choices.pick(["++", "--"])})`],
    [2, () => `(${choices.pick(["++", "--"])}${target(inner)})`],
    [2, () => assignmentPattern(inner)],
    [1, () => `(delete ${object(inner)}${choices.pick([".", "?."])}${choices.pick(FIELDS)})`],
    [4, () => call(inner)],
    [2, () => `log(${value(inner)})`],
    [place.mayAwait ? 1 : 0, () => `(await ${choices.oneIn(2) ? value(inner) : `${expression(inner, "async")}(${items(inner)})`})`],
    [place.mayYield ? 4 : 0, () => `(yield ${value(inner)})`],
    [place.mayYield ? 1 : 0, () => `(yield* ${place.mayAwait ? `${expression(inner, "stream")}()` : iterable(inner)})`],
    [choices.oneIn(4), () => directEval(inner)],
  ]);
}

function directEval(place) {
  const inner = place.function({ mayReturn: false, isDeferred: place.isDeferred });
  return `eval(${JSON.stringify(`${place.choices.oneIn(2) ? `${statement(inner)}\n` : ""}${value(inner)}`)})`;
}

export function condition(place) {
  const { choices } = place;
  const inner = place.deeper();
  if (isLeaf(place)) return `(${value(inner)} ${choices.pick(COMPARISONS)} ${literal(place)})`;
  return choices.weighted([
    [5, () => `(${value(inner)} ${choices.pick(COMPARISONS)} ${value(inner)})`],
    [3, () => `(${choices.some(2, 3, () => condition(inner)).join(` ${choices.pick(LOGICAL)} `)})`],
    [1, () => `(!${condition(inner)})`],
    [1, () => `(typeof ${value(inner)} ${choices.pick(["===", "!=="])} "${choices.pick(TYPES)}")`],
    [1, () => `(${place.hasPrivate && choices.oneIn(2) ? "#field" : `"${choices.pick(FIELDS)}"`} in ${object(inner)})`],
    [1, () => `(${object(inner)} instanceof ${expression(inner, "class")})`],
    [1, () => `(${value(inner)} ${choices.pick(["==", "!="])} null)`],
    [2, () => value(inner)],
  ]);
}

export function value(place) {
  const { choices } = place;
  if (isLeaf(place)) return (!choices.oneIn(3) && place.find("value")) || literal(place);
  const inner = place.deeper();
  return choices.weighted([
    [8, () => place.find("value") ?? literal(place)],
    [3, () => literal(place)],
    [8, () => `(${value(inner)}${choices.some(1, 2, () => ` ${choices.pick(ARITHMETIC)} ${value(inner)}`).join("")})`],
    [9, () => effect(place)],
    [3, () => condition(place)],
    [3, () => member(place)],
    [2, () => `(${choices.some(2, 3, () => value(inner)).join(` ${choices.pick(LOGICAL)} `)})`],
    [2, () => `(${condition(inner)} ? ${value(inner)} : ${value(inner)})`],
    [2, () => `(${choices.pick(["-", "+", "~", "!", "typeof ", "void "])}${value(inner)})`],
    [1, () => `(${effect(inner)}, ${value(inner)})`],
    [1, () => `\`${choices.some(1, 3, () => `${choices.pick(["", "-"])}\${${value(inner)}}`).join("")}\``],
    [3, () => `(${value(inner)})?.${choices.pick(["length", "a?.b", "[0]", "a.b"])}`],
    [1, () => `${choices.pick([array, (at) => expression(at, "function")])(inner)}.length`],
    [1, () => choices.pick([object, array])(inner)],
    [1, () => `({ valueOf: () => (tick(), ${effect(inner.function({ height: inner.height }))}), toString: () => "${choices.pick(FIELDS)}" })`],
    [choices.oneIn(3), () => `${expression(inner, choices.pick(["function", "class"]))}.name`],
    [choices.oneIn(3), () => `Number(BigInt(${value(inner)} | 0) ${choices.pick(["*", "+", "%", ">>"])} 3n)`],
    [place.hasArguments ? 1 : 0, () => choices.pick(["arguments.length", "(typeof new.target)"])],
  ]);
}

function property(place) {
  const { choices } = place;
  const key = () => (choices.oneIn(5) ? `[${value(place)}]` : choices.pick([...FIELDS, ...FIELDS, "0"]));
  const methods = place.depth + place.height < MAX_DEPTH ? 2 : 0;
  return choices.weighted([
    [10, () => `${key()}: ${value(place)}`],
    [1, () => `...${object(place)}`],
    [1, () => place.find("value") ?? "a: 1"],
    [methods, () => `m${methodOf(place)}`],
    [methods, () => `get ${key()}${methodOf(place, 0)}`],
    [methods, () => `set ${key()}${methodOf(place, 1)}`],
  ]);
}

/** V8 misplaces an accessor, or a key that is repeated, after a spread or a computed key. */
function properties(place) {
  const list = place.choices.some(0, 4, () => property(place));
  const keyOf = (text) => /^(?:[gs]et )?(\w*)/.exec(text)[1];
  if (list.every(keyOf)) return list;
  const plain = list.filter((text) => !/^[gs]et /.test(text));
  return [...new Map(plain.map((text) => [keyOf(text) || text, text])).values()];
}

const MAKERS = {
  object: (place) =>
    place.choices.weighted([
      [6, () => `({ ${properties(place).join(", ")} })`],
      [1, () => `({ __proto__: ${object(place)}, ${property(place)} })`],
      [2, () => `(new (${expression(place, "class")})(${items(place)}))`],
    ]),
  array: (place) => `[${place.choices.oneIn(10) ? ", " : ""}${items(place)}]`,
  class: (place) => `(${classOf(place)})`,
};
const SIMPLEST = {
  object: "({ a: 1, b: 2 })",
  array: "[1, 2]",
  function: "log",
  class: "Object",
  generator: "(function* () { yield 1; })",
  async: "(async () => 1)",
  stream: "(async function* () { yield 1; })",
};

/** Makes a new thing of that sort. */
export function creation(place, sort) {
  if (sort === "value") return value(place);
  const room = sort === "object" || sort === "array" ? 2 * MAX_DEPTH : MAX_DEPTH;
  if (place.choices.below(room) < place.depth + place.height - 1) return SIMPLEST[sort];
  return MAKERS[sort] ? MAKERS[sort](place.deeper()) : `(${functionOf(place, sort)})`;
}

export function expression(place, sort) {
  const { choices } = place;
  const name = place.find(sort);
  if (name && !choices.oneIn(6)) return name;
  const assigned = choices.oneIn(2) && place.find(sort, true);
  return assigned ? `(${assigned} = ${creation(place, sort)})` : creation(place, sort);
}

export const object = (place) => expression(place, "object");
export const array = (place) => expression(place, "array");

export function iterable(place) {
  const inner = place.deeper();
  return place.choices.weighted([
    [4, () => array(inner)],
    [2, () => `${expression(inner, "generator")}(${value(inner)})`],
    [2, () => `watched(${array(inner)})`],
    [1, () => place.choices.pick(['"ab😀"', "new Set([1, 2])"])],
  ]);
}
