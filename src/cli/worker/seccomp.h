/* The worker's second wall. Should a script ever take over the engine, the kernel still lets the process
 * open no file or socket, start no program, and make no memory executable. */
#pragma once

/* From now on, any system call that the worker doesn't need ends it. Returns NULL, or why that couldn't
 * be arranged. Does nothing on systems other than Linux, and under a sanitizer, whose runtime needs more. */
const char *seccomp_install(void);
