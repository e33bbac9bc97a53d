/* Reading a method's bag of options, where the standard converts nothing. */
#pragma once

#include "runtime/value.h"

/* A member of `options`, which must be an object or undefined. */
CHECKED Value read_option(Vm *vm, Value options, const char *name);

/* Which of `names`, a list that ends in NULL, the value is: the first if it is undefined. Gives -1 if it is
 * THROWN, or, with a TypeError, none of them. */
CHECKED int read_choice(Vm *vm, Value value, const char *const *names);
