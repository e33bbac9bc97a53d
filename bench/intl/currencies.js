async () => {
  const amounts = Array.from({ length: 10000 }, (_, i) => ((i * 7919) % 1000003) * 1.37);
  const texts = amounts.map((amount) => amount.toLocaleString("de-DE", { style: "currency", currency: "EUR" }));
  return [texts[9999], texts.join("").length];
}
