// A module and a dataset that other runs use too: what this one changes, the next must not see.
import { calls, tally } from "tally";

assert.equal(calls, 0);
assert.equal([catalog.title, catalog.serial, catalog.items.item7.id], ["café ☕", 12345678901234567890n, 7]);
const counts = tally(Object.values(catalog.items).map((item) => item.tags[0]));
assert.equal(counts, { "tag 0": 14, "tag 1": 13, "tag 2": 13 });
console.log(counts);

catalog.items.item7.id = "mine";
catalog.items.item8.tags.push(catalog.title.toUpperCase());
delete catalog.items.item9;
catalog[catalog.title] = Symbol.iterator.description;
const [copy] = await echo(catalog);
assert.equal([Object.keys(copy.items).length, copy.items.item8.tags[2], calls], [39, "CAFÉ ☕", 1]);
return [copy.items.item7, (1234.5).toLocaleString("de-DE"), new URL("../b?c=d", "https://example.org/a/").href];
