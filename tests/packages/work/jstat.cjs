module.exports = (library, { orders }) => {
  const jStat = library.jStat ?? library;
  const lines = orders.flatMap((order) => order.lines);
  const prices = lines.map((line) => line.price);
  const totals = lines.map((line) => line.price * line.qty);
  const model = jStat.models.ols(totals, lines.map((line) => [1, line.price, line.qty]));
  const figures = [
    jStat.mean(prices), jStat.stdev(prices, true), jStat.skewness(prices), ...jStat.quartiles(prices), jStat.corrcoeff(prices, totals),
    jStat.normal.inv(0.975, 0, 1), jStat.studentt.cdf(2.1, 14), jStat.chisquare.inv(0.95, 7), jStat.beta.pdf(0.3, 2, 5),
    jStat.gamma.cdf(3, 2, 1.5), jStat.binomial.cdf(12, 30, 0.4), jStat.ttest(95, prices, 2), jStat.anovaftest(prices.slice(0, 40), prices.slice(40, 80)),
    jStat.det([[2, 1, 0], [1, 3, 1], [0, 1, 4]]), ...model.coef, model.R2,
  ];
  // The last bits of exp() and log() differ between libraries.
  return figures.map((figure) => figure.toPrecision(10));
};
