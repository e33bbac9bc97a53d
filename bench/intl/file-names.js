async () => {
  const names = Array.from({ length: 10000 }, (_, i) => `${["Report", "invoice", "IMG_", "notes "][i % 4]}${(i * 7919) % 10007}.pdf`);
  names.sort((left, right) => left.localeCompare(right, undefined, { numeric: true, sensitivity: "base" }));
  return [names[0], names[5000], names[9999]];
}
