const random = seededRandom(3);
const characters = [..."@AZ[`az{ 09éÉßÿµİıŉ東𐐀𐐨ﬃ", "\ud800"];

// Away from sigma, a text maps as its characters do, wherever they fall among the lanes.
for (let round = 0; round < 300; round++) {
  const choices = [10, 13, characters.length][round % 3];
  const parts = Array.from({ length: round % 50 }, () => characters[Math.floor(random() ** 3 * choices)]);
  assert.equal(parts.join("").toUpperCase(), parts.map((part) => part.toUpperCase()).join(""));
  assert.equal(parts.join("").toLowerCase(), parts.map((part) => part.toLowerCase()).join(""));
}
assert.equal("@AZ[`az{ Straße ÿµ".toUpperCase(), "@AZ[`AZ{ STRASSE ŸΜ");
assert.equal("@AZ[`az{ İ É 𐐀".toLowerCase(), "@az[`az{ i̇ é 𐐨");
assert.equal("ΟΔΟΣ ΟΔΟΣ. Σ ΑΣ'Α".toLowerCase(), "οδος οδος. σ ασ'α");
