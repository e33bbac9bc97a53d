module.exports = (dayjs, { orders }) =>
  orders.slice(0, 100).map(({ createdAt }) => {
    const day = dayjs(createdAt);
    return [
      day.format("dddd, MMM D YYYY [at] hh:mm:ss A Z"),
      day.add(1, "month").endOf("week").toISOString(),
      day.diff("2020-02-29", "month", true),
      day.daysInMonth(),
      day.isBefore("2024-06-01", "day"),
      dayjs(`${createdAt}?`).isValid(),
    ];
  });
