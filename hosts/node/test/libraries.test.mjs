// Each library does the same work in a service's script and in Node itself.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { after, test } from "node:test";
import { CodeExecutionService } from "cordon";
import { randomFrom } from "./support.mjs";

process.env.TZ = "UTC";
const require = createRequire(import.meta.url);
const service = new CodeExecutionService({ poolSize: 1 });
after(() => service.shutdown());

const random = randomFrom(3);
const sales = Array.from({ length: 300 }, (_, id) => ({
  id,
  product: ["Widget", 'Gadget, "large"', "Café\ncup"][random(3)],
  amount: random(1e5) / 100,
  day: new Date(Date.UTC(2024, 0, 1 + random(800), random(24))).toISOString(),
}));

const WORK = {
  lodash: (_, rows) => [
    _(rows).groupBy("product").mapValues((group) => _.round(_.sumBy(group, "amount"), 2)).toPairs().orderBy(1, "desc").value(),
    _.merge(_.cloneDeep({ rows: rows.slice(0, 2) }), _.set({}, "rows[1].tags[2]", "x")),
    _.template("<%- product %>: <%= amount %>")(rows[1]),
    [_.camelCase("déjà vu-2nd"), _.isEqual(new Map([[1, [2]]]), new Map([[1, [2]]])), _.uniqBy(rows, "product").length],
  ],
  "date-fns": (dates, rows) => rows.slice(0, 50).map(({ day }) => {
    const date = dates.parseISO(day);
    return [
      dates.format(dates.addBusinessDays(date, 7), "EEEE do MMMM yyyy, h:mm a 'week' I"),
      dates.formatDistance(date, new Date(2025, 0, 1), { addSuffix: true }),
      dates.intervalToDuration({ start: new Date(2020, 1, 29), end: date }),
      dates.parse(dates.format(date, "dd/MM/yy"), "dd/MM/yy", date),
    ];
  }),
  mathjs: (math, rows) => [
    ["mean", "median", "std", "variance"].map((name) => math[name](rows.map(({ amount }) => amount))),
    ["12.7 cm to inch", "det([-1, 2; 3, 1])", "sqrt(-4) * (2 + i)", "inv([1, 2; 3, 4])"].map((text) => String(math.evaluate(text))),
    [math.derivative("x^3 + sin(x)", "x"), math.simplify("2x + 3x"), math.bignumber(2).sqrt(), math.fraction(1, 3).add(2)].map(String),
  ],
  papaparse: (Papa, rows) => [Papa.unparse(rows), Papa.parse(`${Papa.unparse(rows, { delimiter: ";" })}\r\n1;2`, { header: true, dynamicTyping: true })],
  jstat: ({ jStat }, rows) => {
    const amounts = rows.map(({ amount }) => amount);
    const fit = jStat.models.ols(amounts, rows.map(({ id }) => [1, id]));
    const figures = [jStat.stdev(amounts), jStat.quartiles(amounts), jStat.ttest(500, amounts, 2), jStat.normal.inv(0.975, 0, 1), jStat.gamma.cdf(2, 3, 1), fit.coef];
    return figures.flat().map((figure) => figure.toPrecision(10));
  },
  uuid: (uuid) => [
    [uuid.v1(), uuid.v4(), uuid.v4({}), uuid.v6(), uuid.v7()].map(uuid.version),
    new Set(Array.from({ length: 500 }, () => uuid.v4({}))).size,
    [uuid.v3("é", uuid.v3.DNS), uuid.v5("https://example.com", uuid.v5.URL), uuid.stringify(uuid.parse(uuid.MAX))],
  ],
  validator: (validator) => ["Ada.L+x@GMail.com", "https://example.com/a?b", "DE89370400440532013000", "4111111111111111", "::1", "<b>"].map((text) => {
    return ["isEmail", "isURL", "isIBAN", "isCreditCard", "isIP", "isMobilePhone", "isStrongPassword", "escape", "normalizeEmail"].map((name) => validator[name](text));
  }),
};

function loadInNode(name) {
  if (name === "uuid") return import(name);
  if (name === "mathjs") return require("mathjs/lib/browser/math.js");
  if (name !== "date-fns") return require(name);
  const window = {};
  new Function("window", readFileSync(require.resolve("@date-fns/cdn/cdn.js"), "utf8"))(window);
  return window.dateFns;
}

for (const [name, work] of Object.entries(WORK)) {
  test(name, async () => {
    const code = `output = (${work})(require(input.name), input.sales)`;
    const { output, error, logs } = await service.execute({ code, language: "javascript", inputData: { name, sales } });
    assert.deepEqual([error, logs], [undefined, undefined]);
    assert.deepEqual(output, JSON.parse(JSON.stringify(work(await loadInNode(name), sales))));
  });
}
