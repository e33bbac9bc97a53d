const log = [];
const resource = (name, symbol = Symbol.dispose) => ({ [symbol]: () => log.push(name) });

const stack = new DisposableStack();
assert.equal([stack.use(null), stack.adopt("adopted", (value) => log.push(value))], [null, "adopted"]);
stack.use(resource("used"));
stack.defer(() => log.push("deferred"));
const moved = stack.move();
stack.dispose();
assert.equal([stack.disposed, moved.disposed, log], [true, false, []]);
moved[Symbol.dispose]();
moved.dispose();
assert.equal(log.splice(0), ["deferred", "used", "adopted"]);
assert.throws(ReferenceError, () => stack.defer(() => {}));
assert.throws(TypeError, () => new DisposableStack().use({}));
assert.throws(TypeError, () => new DisposableStack().defer(1));

// Each later failure wraps the one before it.
const failing = new DisposableStack();
for (const reason of ["last", "first"]) failing.defer(() => { throw reason; });
const { error, suppressed } = assert.throws(SuppressedError, () => failing.dispose());
assert.equal([error, suppressed], ["last", "first"]);

const waiting = new AsyncDisposableStack();
waiting.use(resource("sync"));
waiting.use(undefined);
waiting.defer(() => Promise.reject(new RangeError("failed")));
waiting.use(resource("async", Symbol.asyncDispose));
waiting.adopt("slow", async (value) => log.push(await value));
await assert.rejects(RangeError, waiting.disposeAsync(), "failed");
assert.equal([log, waiting.disposed, await waiting.disposeAsync()], [["slow", "async", "sync"], true, undefined]);
await assert.rejects(TypeError, AsyncDisposableStack.prototype.disposeAsync.call(stack));
