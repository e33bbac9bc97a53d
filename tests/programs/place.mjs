// Where in a program the generator is: what is in scope there, and which syntax is allowed.

/**
 * A variable's sort is what it is meant to hold, so that most operations succeed. Each sort has a few names,
 * so that inner scopes often shadow outer ones.
 */
const PREFIXES = { value: "x", object: "o", array: "a", function: "f", generator: "g", async: "h", stream: "s", class: "C" };

export class Place {
  /** `{ name, sort, keyword, isDeclared }`, innermost last. The last `ownCount` are this scope's. */
  variables = [];
  ownCount = 0;
  labels = [];
  /** How many blocks and functions are around it, and how many operations within the innermost. */
  depth = 0;
  height = 0;

  constructor(choices, isStrict) {
    this.choices = choices;
    this.isStrict = isStrict;
    this.mayAwait = true;
  }

  with(changes) {
    return Object.assign(Object.create(Place.prototype), this, changes);
  }

  deeper() {
    return this.with({ height: this.height + 1 });
  }

  block(changes) {
    return this.with({ variables: [...this.variables], ownCount: 0, depth: this.depth + 1, height: 0, ...changes });
  }

  /** An arrow keeps `this`, `super` and `arguments`. */
  function(changes) {
    const outside = { labels: [], inLoop: false, inSwitch: false, mayAwait: false, mayYield: false, mayReturn: true, isDeferred: true };
    return this.block({ ...outside, ...changes });
  }

  /** Adds a variable that is not yet declared. A `var` has names of its own, which clash with no lexical one. */
  plan(sort, keyword) {
    const own = this.variables.slice(this.variables.length - this.ownCount);
    let name = `${keyword === "var" ? "v" : ""}${PREFIXES[sort]}${this.choices.below(4)}`;
    while (own.some((variable) => variable.name === name)) name += "_";
    const variable = { name, sort, keyword, isDeclared: keyword === "function" };
    this.variables.push(variable);
    this.ownCount++;
    return variable;
  }

  /** A variable in scope, or undefined. Now and then it is one that can't be used in that way. */
  find(sort, toAssign) {
    const isCareless = this.choices.oneIn(this.isDeferred ? 6 : 40);
    const visible = [...new Map(this.variables.map((variable) => [variable.name, variable])).values()];
    const fitting = visible.filter(
      (variable) =>
        variable.sort === sort &&
        (variable.isDeclared || isCareless) &&
        (!toAssign || variable.keyword !== "const" || this.choices.oneIn(40)),
    );
    return fitting.length ? this.choices.pick(fitting.slice(this.choices.oneIn(2) ? -2 : 0)).name : undefined;
  }
}
