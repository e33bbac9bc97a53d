const controller = new AbortController();
const either = AbortSignal.any([AbortSignal.any([controller.signal]), new AbortController().signal]);
const heard = [];
const dropped = () => heard.push("dropped");
controller.signal.addEventListener("abort", (event) => heard.push([event.type, either.aborted]));
controller.signal.addEventListener("abort", dropped);
controller.signal.removeEventListener("abort", dropped);
either.onabort = () => heard.push(either.reason.name);
controller.abort();
controller.abort("again");
assert.equal(heard, [["abort", true], "AbortError"]);
assert.equal(assert.throws(DOMException, () => either.throwIfAborted()).code, DOMException.ABORT_ERR);
assert.equal(AbortSignal.any([AbortSignal.abort(7)]).reason, 7);

const timed = AbortSignal.timeout(1);
await new Promise((resolve) => timed.addEventListener("abort", resolve));
assert(timed.reason instanceof Error && timed.reason.name === "TimeoutError");

class Bus extends EventTarget {}
const bus = new Bus();
const until = new AbortController();
const details = [];
bus.addEventListener("tick", (event) => event.preventDefault(), { once: true });
bus.addEventListener("tick", { handleEvent: (event) => details.push(event.detail) }, { signal: until.signal });
const tick = (detail) => bus.dispatchEvent(new CustomEvent("tick", { detail, cancelable: true }));
assert.equal([tick(1), tick(2)], [false, true]);
until.abort();
tick(3);
assert.equal(details, [1, 2]);
