/* The names that a host gives its functions and modules. Nothing here needs a run. */
#pragma once

#include "base/base.h"
#include "cordon.h"

/* Takes the next part off the front of `rest`, which starts as a copy of the whole function. */
cordon_text take_name_part(cordon_function *rest, bool *last);

/* Whether the name can follow a dot. It knows only ASCII. */
bool is_plain_name(cordon_text name);

/* "zod/v4" is, "zod" and "@scope/kit" are not. */
bool is_inside_package(Text name);
