module.exports = (math, { orders }) => {
  const prices = orders.flatMap((order) => order.lines.map((line) => line.price));
  const show = (value) => math.format(value, { precision: 12 });
  const expressions = [
    "12.7 cm to inch", "sin(45 deg) ^ 2", "det([-1, 2; 3, 1])", "sqrt(-4) + 2i", "inv([4, 7; 2, 6])", "combinations(52, 5)",
    "fraction(1, 3) + fraction(1, 7)", "bignumber(2) ^ 200", "90 km/h to m/s", "f(x) = x^2 - 1; map(1:5, f)", "gamma(4.5)",
    "lusolve([2, 1; 1, 3], [3, 5])", "eigs([2, 1; 1, 2]).values", "fft([1, 2, 3, 4])", 'concat("a", "b")',
  ];
  return {
    evaluated: expressions.map((text) => show(math.evaluate(text))),
    statistics: [math.mean(prices), math.std(prices), math.median(prices), math.quantileSeq(prices, 0.9)].map(show),
    derivative: math.derivative("x^3 * sin(x) + log(x)", "x").toString(),
    simplified: math.simplify("2 * x + 3 * x - (x + x) / 2").toString(),
    rationalized: math.rationalize("2x/y - y/(x+1)").toString(),
    tex: math.parse("sqrt(x / 2) + abs(y)").toTex(),
    pi: math.bignumber(1).div(7).toString(),
  };
};
