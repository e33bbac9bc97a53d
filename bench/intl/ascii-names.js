async () => {
  const first = "Ana Bjorn Chloe David Emma Frank Grace Hiro Isabel Jose Karl Lea Maria Noah Olivia Priya".split(" ");
  const syllables = ["a", "en", "son", "berg", "ini", "ez", "ova", "man", "ley", "ton", "er", "is", "ka"];
  const names = Array.from({ length: 10000 }, (_, i) => `${first[(i * 5) % 16]} ${"BCDHLMPRSTW"[i % 11]}${syllables[(i * 7) % 13]}${syllables[(i >> 7) % 13]}`);
  names.sort((left, right) => left.localeCompare(right));
  return [names[0], names[5000], names[9999]];
}
