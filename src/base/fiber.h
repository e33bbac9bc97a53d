/* Stacks that the library owns, and the switch between them and the host's.
 *
 * A fiber is one pooled mapping: a guard page, the native stack, and above it a side area for the
 * interpreter's frames and registers. Its pages become resident as they are touched. A fiber may be
 * resumed on any thread, one at a time, so code that runs on it keeps nothing in thread-local storage.
 */
#pragma once

#include "base/base.h"

enum {
    FIBER_STACK_SIZE = 32 << 20,
    FIBER_SIDE_SIZE = 32 << 20
};

typedef struct Fiber Fiber;

/* NULL when as many are live as the process can afford, or the system has no room: try again later. */
Fiber *fiber_acquire(void);
/* Takes a fiber back, finished or not. `deep` says that more than 64 kB of the stack or of the side area
 * may have been touched, in which case the pages go back to the system. */
void fiber_release(Fiber *fiber, bool deep);

/* From the host's stack. Each returns true when `entry` has returned, false when the fiber has yielded. */
bool fiber_start(Fiber *fiber, void (*entry)(void *argument), void *argument);
bool fiber_resume(Fiber *fiber);

/* From the fiber. If the host releases the fiber in place of resuming it, this never returns. */
void fiber_yield(Fiber *fiber);

/* The stack grows down from its top. The side area, FIBER_SIDE_SIZE bytes, is not cleared between uses. */
char *fiber_stack_top(const Fiber *fiber);
void *fiber_side_area(const Fiber *fiber);
