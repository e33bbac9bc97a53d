module.exports = (_, { orders }) => {
  const lines = _.flatMap(orders, (order) => order.lines.map((line) => ({ ...line, region: order.customer.region })));
  const square = _.memoize((n) => n * n);
  return {
    revenue: _(lines).groupBy("region").mapValues((group) => _.round(_.sumBy(group, (line) => line.qty * line.price), 2)).value(),
    newest: _.orderBy(_.cloneDeep(orders), ["createdAt", "id"], ["desc", "asc"]).slice(0, 5).map((order) => _.pick(order, "id", "customer.email")),
    lazy: _(orders).filter({ status: "open" }).map("id").take(3).value(),
    merged: _.merge({}, orders[0], orders[1], _.set({}, "a[0].b", 1)),
    equal: [_.isEqual(orders, _.cloneDeep(orders)), _.isEqual(new Map([[1, orders[0]]]), new Map([[1, orders[1]]]))],
    words: ["résumé München-file", "XMLHttpRequest2", "東京 __tower__"].map((text) => [_.camelCase(text), _.kebabCase(text), _.deburr(text)]),
    template: _.template("<% _.each(rows, function (row) { %><li><%- row.id %>: ${row.note}</li><% }) %>")({ rows: orders.slice(0, 4) }),
    kinds: [_.isNative(Math.max), _.isPlainObject(orders[0]), _.isTypedArray(new Uint8Array()), _.isError(new TypeError("x")), _.isDate(new Date())],
    curried: _.flow(_.curry((a, b, c) => a + b * c)(1)(2), square)(3),
    sets: [_.xor([1, 2, 3], [2, 4]), _.intersectionBy([1.2, 2.3], [2.5], Math.floor), _.chunk(_.range(7), 3), _.zip([1, 2], ["a", "b"])],
  };
};
