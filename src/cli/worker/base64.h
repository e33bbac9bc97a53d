/* The protocol's form for a journal's bytes: RFC 4648's base64, with padding. */
#pragma once

#include "cli/bytes.h"

void base64_append(Bytes *out, cordon_text bytes);
/* Overwrites the text, which must be writable, with its bytes. False if it isn't base64. */
bool base64_decode_in_place(cordon_text *text);
