/* The String exotic object: a Wrapper whose units and length are read-only properties. */
#pragma once

#include "runtime/object.h"

extern const Exotic string_exotic;
