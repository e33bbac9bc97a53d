/* What nearly every builtin needs. */
#pragma once

#include "runtime/array.h"
#include "runtime/builtin.h"
#include "runtime/call.h"
#include "runtime/convert.h"
#include "runtime/error.h"
#include "runtime/iteration.h"
#include "runtime/lazy.h"
#include "runtime/operators.h"
