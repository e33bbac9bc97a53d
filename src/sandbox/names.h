/* The names that a host gives its functions. Nothing here needs a run. */
#pragma once

#include "base/base.h"
#include "cordon.h"

/* Takes the next part off the front of `rest`, which starts as a copy of the whole function. */
cordon_text take_name_part(cordon_function *rest, bool *last);

/* Whether the name can follow a dot. It knows only ASCII. */
bool is_plain_name(cordon_text name);
