/* Source text to a tree, with the standard's early errors and with TypeScript erased. */
#pragma once

#include "syntax/tree.h"

/* Sets `tree->top` and the module's links, or `tree->fault`. The errors that depend on scopes are left
 * for resolve_scopes(). */
CHECKED bool parse(Tree *tree);
