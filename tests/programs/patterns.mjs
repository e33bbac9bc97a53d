// Destructuring, in declarations and in assignments.
import { FIELDS, iterable, object, target, value } from "./expressions.mjs";

/** A default spends fuel, since in a parameter it runs before the function's own check. */
const guarded = (place) => `(tick(), ${value(place)})`;

export const withDefault = (place, text) => (place.choices.oneIn(3) ? `${text} = ${guarded(place)}` : text);

/** `leaf()` gives each target. */
export function pattern(place, isArray, leaf) {
  const { choices } = place;
  const inner = place.deeper();
  const element = () => {
    if (!choices.oneIn(8)) return withDefault(inner, leaf());
    const nestsArray = choices.oneIn(2);
    return `${pattern(inner, nestsArray, leaf)} = ${nestsArray ? "[3, 4]" : "{ a: 5 }"}`;
  };
  const key = () => (choices.oneIn(6) ? `[${guarded(inner)}]` : choices.pick(FIELDS));
  const parts = choices.some(1, 3, () => (isArray ? `${choices.oneIn(8) ? ", " : ""}${element()}` : `${key()}: ${element()}`));
  if (choices.oneIn(5)) parts.push(`...${leaf()}`);
  return isArray ? `[${parts.join(", ")}]` : `{ ${parts.join(", ")} }`;
}

/** `left = right`. The right side is made first, as it can't use what the left declares. */
export function destructuring(place, leaf, objectSource = (source) => source) {
  const isArray = place.choices.oneIn(2);
  const source = isArray ? iterable(place) : objectSource(object(place));
  return `${pattern(place, isArray, leaf)} = ${source}`;
}

/** V8 evaluates the first target before it finds that there is no object to take apart. */
export const assignmentPattern = (place) => `(${destructuring(place, () => target(place), (source) => `(${source}) ?? {}`)})`;
