/* `--module NAME=PATH`: one file, or the folder of an npm package. */
#pragma once

#include "cli/bytes.h"

/* Adds the modules to `modules`, an array of pointers that the caller frees. If that fails, adds a message
 * to `problem` and returns false. */
bool load_modules(cordon_text name, const char *path, Bytes *modules, Bytes *problem);
