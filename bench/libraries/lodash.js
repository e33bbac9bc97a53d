async () => {
  const _ = require("library");
  const lines = _.flatMap(input.orders, (order) => order.lines.map((line) => ({ ...line, region: order.customer.region })));
  const byRegion = _(lines)
    .groupBy("region")
    .mapValues((group) => _.round(_.sumBy(group, (line) => line.qty * line.price), 2))
    .value();
  const newest = _.orderBy(_.cloneDeep(input.orders), ["createdAt", "id"], ["desc", "asc"]).slice(0, 5);
  return { byRegion, skus: _.uniqBy(lines, "sku").length, newest: newest.map((order) => _.pick(order, "id", "customer.email")) };
}
