/* Reads a package.json. Each function gives a path inside the package, or a text with no data. A manifest
 * that is malformed gives what comes before the mistake. */
#pragma once

#include "base/meter.h"

Text manifest_main(Meter *meter, Text manifest);

/* What `exports` has for a subpath, which is empty or starts with a slash. The conditions are `default` and
 * `import` or `require`, and a package that has only one of those two gives it for both. */
Text manifest_export(Meter *meter, Text manifest, Text subpath, bool by_import);
