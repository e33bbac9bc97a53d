module.exports = (dates, { orders }) => {
  const start = new Date(Date.UTC(2023, 0, 31, 9, 30));
  return {
    orders: orders.slice(0, 100).map(({ createdAt }) => {
      const date = dates.parseISO(createdAt);
      return [
        dates.format(date, "EEEE, MMMM do yyyy 'at' h:mm a, 'week' I, QQQ"),
        dates.formatDistance(date, start, { addSuffix: true }),
        dates.differenceInBusinessDays(date, start),
        dates.formatDuration(dates.intervalToDuration({ start, end: date })),
        dates.formatISO(dates.endOfQuarter(dates.addMonths(date, 5))),
      ];
    }),
    parsed: dates.parse("29/02/2024 13:05 +02:00", "dd/MM/yyyy HH:mm xxx", start),
    invalid: dates.isValid(dates.parse("30/02/2024", "dd/MM/yyyy", start)),
    weeks: dates.eachWeekOfInterval({ start, end: dates.addDays(start, 30) }, { weekStartsOn: 1 }),
  };
};
