/* Turns a `start` message into a run's options, all but its code. */
#pragma once

#include "cli/worker/message.h"
#include "cli/worker/registry.h"

typedef struct Starter {
    cordon_options defaults;
    Registry modules, groups, datasets;
    uint8_t seed[CORDON_SEED_SIZE];
    /* The arrays that the options point to, kept from one message to the next. */
    Bytes globals, functions, parts, joined_names, chosen_modules;
} Starter;

/* The options are valid until the next call, and as long as the line is. False, with the reason in
 * `problem`, if the message is wrong. */
bool starter_read(Starter *starter, const Message *message, cordon_options *options, Bytes *problem);
void starter_free(Starter *starter);
