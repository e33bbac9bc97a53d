/* Joins each name in a tree to its variable, and decides how each variable is stored. */
#pragma once

#include "syntax/tree.h"

/* False, with `tree->fault` set, for the early errors that depend on scopes. */
CHECKED bool resolve_scopes(Tree *tree);
