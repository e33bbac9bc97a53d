// What a model might write when asked: "How much did each region earn, and who are our best customers?"

interface Order {
  id: string;
  customer: string;
  status: "paid" | "refunded" | "open";
  lines: { sku: string; quantity: number; cents: number }[];
}

// The host provides these two.
declare const input: { regions: string[] };
declare const shop: { listOrders(query: { region: string }): Promise<Order[]> };

const revenue = (orders: Order[]): number =>
  orders.flatMap((order) => order.lines).reduce((sum, line) => sum + line.quantity * line.cents, 0) / 100;

// The calls go out together, so all of them take as long as the slowest.
const started = Date.now();
const answers = await Promise.allSettled(input.regions.map((region) => shop.listOrders({ region })));
console.log(`asked ${answers.length} regions in ${Date.now() - started} ms`);

const paid = new Map<string, Order[]>();
for (const [index, answer] of answers.entries()) {
  const region = input.regions[index];
  if (answer.status === "rejected") console.warn(`skipping ${region}: ${answer.reason.message}`);
  else paid.set(region, answer.value.filter((order) => order.status === "paid"));
}

const byCustomer = Map.groupBy([...paid.values()].flat(), (order) => order.customer);

export default {
  regions: new Map([...paid].map(([region, orders]) => [region, revenue(orders)])),
  bestCustomers: [...byCustomer]
    .map(([name, orders]) => ({ name, revenue: revenue(orders) }))
    .sort((a, b) => b.revenue - a.revenue)
    .slice(0, 2),
};
