/* The text of a syntax error. */
#pragma once

#include "syntax/tree.h"

/* UTF-8, in a block of its own. */
Text fault_message(const Tree *tree);

extern const char fault_too_deep[];
