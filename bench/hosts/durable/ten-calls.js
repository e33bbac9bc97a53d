/* global shop */
async () => {
  const revenue = {};
  for (let page = 1; page <= 10; page++) {
    const { orders } = await shop.listOrders({ page, since: Date.now() - 86_400_000 });
    for (const { customer, total } of orders) revenue[customer] = (revenue[customer] ?? 0) + total;
  }
  return Object.entries(revenue).sort((a, b) => b[1] - a[1]).slice(0, 3);
};
