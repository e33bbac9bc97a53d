module.exports = (rx, { orders }) =>
  rx.lastValueFrom(
    rx.from(orders).pipe(
      rx.filter((order) => order.status !== "open"),
      rx.concatMap((order) => rx.from(Promise.resolve(order))),
      rx.groupBy((order) => order.customer.region),
      rx.mergeMap((group) => group.pipe(rx.bufferCount(7), rx.reduce((count, batch) => count + batch.length, 0), rx.map((count) => [group.key, count]))),
      rx.observeOn(rx.asyncScheduler),
      rx.toArray(),
    ),
  );
