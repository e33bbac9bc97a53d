const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const order = [];
setTimeout((...values) => order.push(values.join("")), 0, "a", "b");
setTimeout(() => order.push("no delay"), "soon");
setTimeout(() => order.push("later"), 40);
queueMicrotask(() => order.push("microtask"));
for (const handle of [(timer) => timer, Number, String]) clearTimeout(handle(setTimeout(() => order.push("cleared"), 1)));
setTimeout(() => order.push("closed"), 1).close();
clearImmediate(setImmediate(() => order.push("cleared")));
await wait(80);
assert.equal(order, ["microtask", "ab", "no delay", "later"]);

assert.equal(await new Promise((resolve) => setImmediate(resolve, "value")), "value");
let ticks = 0;
await new Promise((resolve) => setInterval(function () { if (++ticks === 3) resolve(clearInterval(this)); }, 1));
await wait(5);
assert.equal(ticks, 3);

const timer = await new Promise((resolve) => setTimeout(function () { ticks++; resolve(this); }, 1));
timer.refresh();
await wait(20);
assert.equal(
  [ticks, timer.hasRef(), timer.unref().hasRef(), timer.ref().hasRef(), clearTimeout(undefined)],
  [5, true, false, true, undefined],
);

// Timers fire as they fall due, whichever of them are cleared. A busy machine may be slow to set them.
const random = seededRandom(5);
const fired = [];
const delays = Array.from({ length: 60 }, () => 100 * Math.floor(random() * 3));
const began = performance.now();
const timers = delays.map((delay, index) => setTimeout(() => fired.push(index), delay));
const settingTook = performance.now() - began;
const kept = [...delays.keys()].filter((index) => random() < 0.6 || clearTimeout(timers[index]));
await wait(300);
const byDelay = (left, right) => delays[left] - delays[right];
assert.equal(settingTook < 90 ? fired : fired.sort(byDelay), kept.sort(byDelay));

assert.throws(TypeError, () => setTimeout(1000));
assert.throws(TypeError, () => setImmediate());
assert.throws(TypeError, () => queueMicrotask("code"));
const start = performance.now();
await wait(5);
assert(performance.now() > start && Math.abs(performance.timeOrigin + performance.now() - Date.now()) < 60000);
