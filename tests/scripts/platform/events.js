const target = new EventTarget();
const seen = [];
const controller = new AbortController();
const listener = (event) => seen.push(`plain ${event.detail}`);
target.addEventListener("tick", listener);
target.addEventListener("tick", listener);
target.addEventListener("tick", { handleEvent: (event) => seen.push(`once ${event.type}`) }, { once: true });
target.addEventListener("tick", () => seen.push("until abort"), { signal: controller.signal });
target.dispatchEvent(new CustomEvent("tick", { detail: 1 }));
controller.abort();
target.dispatchEvent(new CustomEvent("tick"));
target.removeEventListener("tick", listener);
target.dispatchEvent(new Event("tick"));
assert.equal(seen, ["plain 1", "once tick", "until abort", "plain null"]);

target.addEventListener("stop", (event) => (event.preventDefault(), event.stopPropagation(), event.stopImmediatePropagation()));
target.addEventListener("stop", () => assert(false, "it was stopped"));
const event = new Event("stop", { cancelable: true, bubbles: true });
assert.equal(
  [target.dispatchEvent(event), target.dispatchEvent(new Event("stop")), event.target === target, typeof event.timeStamp],
  [false, true, true, "number"],
);
assert.equal(
  ["type", "bubbles", "cancelable", "composed", "defaultPrevented", "isTrusted", "currentTarget", "eventPhase"].map((name) => event[name]),
  ["stop", true, true, false, true, false, null, 0],
);

const error = new DOMException("gone", { name: "NotFoundError", cause: 1 });
assert.equal(
  [String(error), error.code, error.cause, error instanceof Error, new DOMException().name],
  ["NotFoundError: gone", 8, 1, true, "Error"],
);
assert.throws(TypeError, () => new Event());
assert.throws(TypeError, () => target.dispatchEvent({}));
assert.throws(TypeError, () => new AbortSignal());
assert.throws(TypeError, () => target.addEventListener("tick", 1));
assert.throws(TypeError, () => target.addEventListener("tick", listener, { signal: 1 }));
assert.throws(TypeError, () => AbortSignal.timeout("1"));
assert.throws(RangeError, () => AbortSignal.timeout(-1));
assert.throws(TypeError, () => AbortSignal.any([1]));
