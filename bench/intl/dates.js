async () => {
  const dates = Array.from({ length: 10000 }, (_, i) => new Date(1.6e12 + i * 17_654_321));
  const texts = dates.map((date) => date.toLocaleString("en-US"));
  return [texts[9999], texts.join("").length];
}
