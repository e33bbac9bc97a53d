module.exports = async (z, { orders }) => {
  const Line = z.object({ sku: z.string().regex(/^SKU-\d+$/), qty: z.number().int().min(1).max(4), price: z.number().nonnegative() });
  const Order = z.object({
    id: z.string().startsWith("ord_"),
    createdAt: z.iso.datetime(),
    status: z.enum(["paid", "refunded"]),
    customer: z.strictObject({ id: z.number(), region: z.string().toUpperCase(), email: z.email() }),
    lines: z.array(Line).nonempty(),
    note: z.string().nullable().default(null),
  });
  const Tree = z.object({ name: z.string(), get children() { return z.array(Tree).optional(); } });
  const Shape = z.discriminatedUnion("kind", [z.object({ kind: z.literal("dot") }), z.object({ kind: z.literal("box"), side: z.coerce.number() })]);
  const outcome = (result) => (result.success ? result.data : z.prettifyError(result.error));
  return {
    orders: orders.slice(0, 60).map((order) => outcome(Order.safeParse(order))),
    tree: outcome(Tree.safeParse({ name: "a", children: [{ name: "b", children: [{ name: 3 }] }] })),
    shapes: [{ kind: "box", side: "4" }, { kind: "ring" }].map((shape) => outcome(Shape.safeParse(shape))),
    later: outcome(await z.string().refine(async (text) => text.length > 3).transform((text) => text.length).safeParseAsync("four")),
    address: ["https://example.com/a", "nope"].map((text) => z.url().safeParse(text).success),
    schema: z.toJSONSchema(Order),
  };
};
