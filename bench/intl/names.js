async () => {
  const first = "Ana Björn Chloé David Emma François Grace Hiro Isabel José Karl Léa Maria Noah Olivia Priya".split(" ");
  const last = ["Smith", "Müller", "García", "O'Brien", "van der Berg", "Øster", "Nguyen", "Kowalski", "de Souza", "Lee", "Johnson"];
  const syllables = ["", "a", "en", "son", "berg", "ini", "ez", "ová", "man", "ley", "ton", "er", "is"];
  const names = Array.from({ length: 10000 }, (_, i) => `${last[i % 11]}${syllables[(i * 7) % 13]}${syllables[(i >> 7) % 13]}, ${first[(i * 5) % 16]}`);
  names.sort((left, right) => left.localeCompare(right));
  return [names[0], names[5000], names[9999]];
}
