// Each instruction here meets more shapes than its own cache holds, for long enough to use the run's shared one.
const random = seededRandom(5);
const pick = (list) => list[Math.floor(random() * list.length)];
const bases = [{ value: "base 0" }, { get value() { return `got ${this.id}`; } }, {}];
const objects = Array.from({ length: 24 }, (_, id) => Object.assign(Object.create(bases[id % 3]), { [`pad${id % 8}`]: 0, id }));
const subjects = [...objects, "text", 5, [1]];

for (let step = 0; step < 6000; step++) {
  const subject = pick(subjects);
  assert(subject.value === Reflect.get(Object(subject), "value"), `step ${step}`);
  if (random() > 0.01) continue;
  const changed = pick([...objects, ...bases]);
  pick([
    () => (changed.value = step),
    () => delete changed.value,
    () => Object.defineProperty(changed, "value", { value: step, writable: true, configurable: true }),
    () => Object.defineProperty(changed, "value", { get: () => -step, configurable: true }),
    () => Object.setPrototypeOf(pick(objects), pick(bases)),
  ])();
}
