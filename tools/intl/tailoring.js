// Applies CLDR's collation rules (UTS #35, part 5) to the root order.
//
// A weight is { root, gap }: a root weight, or a place in the list of those inserted just after one.
// An element is { weights: [primary, secondary, tertiary], letterCase }.
import assert from "node:assert";
import { readXml } from "./sources.js";

const COMMON = [undefined, { root: 0x20 }, { root: 2 }];
const LAST_SECONDARY = 0x12f;
const isIdeographic = (text) => /[\p{Script=Han}\ufdd0㍻-㍾㋿]/u.test(text.normalize("NFKD")) && !/^[々〻]$/.test(text);

/** The rules of each collation type of a locale, by its name in CLDR's files. */
export function readRules(locale) {
  const rules = new Map();
  for (const [, attributes, text] of readXml(`collation/${locale}.xml`).matchAll(/<collation\s([^>]*)>(?:(?!<\/collation>).)*?CDATA\[(.*?)\]\]>/gs)) {
    if (!/alt=|draft="(unconfirmed|provisional)/.test(attributes)) rules.set(attributes.match(/type=["']([\w-]+)/)[1], text);
  }
  return rules;
}

function* tokenize(rules) {
  const unescaped = (text) => text.replace(/\\u(\w{4})|\\U(\w{8})/g, (_, short, long) => String.fromCodePoint(parseInt(short ?? long, 16)));
  const pattern = /#.*|\[(?:[^[\]]|\[[^\]]*\])*\]|<+\*?|=\*?|[&|/]|(?:'[^']*'|[^\s\u200e\u200f#[<=&|/'])+/gu;
  for (const [token] of rules.matchAll(pattern)) {
    const imported = token.match(/^\[import (\w+)-u-co-(.*)\]/);
    if (imported) yield* tokenize(readRules(imported[1].replace("und", "root")).get(imported[2].replace("phonebk", "phonebook")));
    else if (/^[[<=&|/]/.test(token)) yield { mark: token };
    else if (!token.startsWith("#")) yield { text: unescaped(token).replace(/'([^']*)'/g, (_, quoted) => quoted || "'") };
  }
}

export class Tailoring {
  mappings = new Map();
  settings = new Map();
  /** Ideographs in their order, or else the Hangul syllable that each is read as. */
  ideographs = [];
  readings = new Map();
  #root;
  #gaps = new Map();
  #names = new Map();

  constructor(root, rules) {
    this.#root = root;
    const tokens = [...tokenize(rules)];
    const skip = (prefix) => (tokens.at(-1)?.mark?.startsWith(prefix) ? tokens.pop().mark : undefined);
    const text = () => {
      let joined = "";
      while (tokens.at(-1)?.text !== undefined) joined += tokens.pop().text;
      return joined;
    };
    let position;
    for (tokens.reverse(); tokens.length > 0; ) {
      const { mark } = tokens.pop();
      if (mark.startsWith("[")) {
        const [name, ...values] = mark.slice(1, -1).split(" ");
        this.settings.set(name, values);
      } else if (mark === "&") {
        position = this.#reset(skip("[before"), skip("[last") ?? text());
      } else if (mark.endsWith("*")) {
        for (const character of text()) this.#relate(position, mark.slice(0, -1), "", character, "");
      } else {
        const first = text();
        const [prefix, subject] = skip("|") ? [first, text()] : ["", first];
        this.#relate(position, mark, prefix, subject, skip("/") ? text() : "");
      }
    }
  }

  #elementsOf(text, mappings = this.mappings) {
    const characters = [...text.normalize("NFD")];
    const elements = [];
    while (characters.length > 0) {
      const find = (length) => mappings.get(characters.slice(0, length).join("")) ?? this.#root.get(characters.slice(0, length).join(""));
      const length = [4, 3, 2, 1].find(find);
      elements.push(...find(length));
      characters.splice(0, length);
    }
    return elements;
  }

  #reset(before, anchor) {
    if (anchor === "[last regular]" || isIdeographic(anchor)) return { ranks: anchor === "[last regular]" };
    if (anchor === "[last primary ignorable]") return { elements: [{ weights: [{ root: 0 }, { root: LAST_SECONDARY }, COMMON[2]] }] };
    if (anchor === "[last secondary ignorable]") return { elements: [{ weights: [{ root: 0 }, { root: 0 }, { root: 0x1f }] }] };
    return { anchor, elements: this.#elementsOf(anchor), before: before !== undefined };
  }

  #insert(higher, anchor, before) {
    const nameOf = (weight) => (weight.gap ? this.#names.get(weight) : weight.root);
    const root = before && !anchor.gap ? anchor.root - 1 : anchor.root;
    const key = [...higher.map(nameOf), root].join();
    if (!this.#gaps.has(key)) this.#gaps.set(key, []);
    const weight = { root, gap: this.#gaps.get(key) };
    const index = anchor.gap ? anchor.gap.indexOf(anchor) + !before : before ? weight.gap.length : 0;
    weight.gap.splice(index, 0, weight);
    this.#names.set(weight, `#${this.#names.size}`);
    return weight;
  }

  /** A tailored text takes its case from the letters that it is made of. */
  #withCase(elements, text) {
    const hasPrimary = (element) => element.weights[0].root > 0;
    const cases = this.#elementsOf(text, new Map()).filter(hasPrimary).map((element) => element.letterCase);
    const last = elements.findLastIndex(hasPrimary);
    return elements.map((element, index) => {
      const own = !hasPrimary(element) ? [] : cases.splice(0, index === last ? cases.length : 1);
      return { ...element, letterCase: new Set(own).size > 1 ? 1 : (own[0] ?? 0) };
    });
  }

  #relate(position, operator, prefix, text, extension) {
    if (position.ranks && operator === "<") this.ideographs.push(text);
    if (isIdeographic(text) && /^[가-힣]$/.test(position.anchor)) this.readings.set(text, position.anchor);
    if (!position.elements || isIdeographic(text)) return;

    const level = operator === "=" ? 3 : operator.length - 1;
    if (level < 3) {
      const index = position.elements.findLastIndex(({ weights }) => weights.slice(0, level + 1).some(({ root }) => root > 0));
      const { weights } = position.elements[index];
      const higher = weights.slice(0, level);
      const inserted = [...higher, this.#insert(higher, weights[level], position.before), ...COMMON.slice(level + 1)];
      position.elements = [...position.elements.slice(0, index), { weights: inserted }];
      position.before = false;
    }
    const key = (prefix + text).normalize("NFD");
    assert([...key].length <= 4, key);
    this.mappings.set(key, [...this.#elementsOf(prefix), ...this.#withCase(position.elements, text), ...this.#elementsOf(extension)]);
  }
}
