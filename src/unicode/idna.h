/* Internationalized domain names: UTS #46 with the options that the URL standard sets. */
#pragma once

#include "base/buffer.h"

/* Appends the ASCII form of a domain, which is UTF-8. False if it has none. */
CHECKED bool idna_to_ascii(Buffer *out, Text domain);
