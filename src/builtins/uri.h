/* The global functions that escape text. Each has the length 1. */
#pragma once

#include "runtime/function.h"

Value global_encode_uri(Vm *vm, Args args);
Value global_encode_uri_component(Vm *vm, Args args);
Value global_decode_uri(Vm *vm, Args args);
Value global_decode_uri_component(Vm *vm, Args args);
Value global_escape(Vm *vm, Args args);
Value global_unescape(Vm *vm, Args args);
