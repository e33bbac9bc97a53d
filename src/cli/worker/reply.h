/* The lines that the worker writes to its host. An id is its JSON text. */
#pragma once

#include "cli/worker/channel.h"

void send_event(Output *output, cordon_text id, const cordon_event *event);
void send_done(Output *output, cordon_text id, const cordon_outcome *outcome);
/* A message with no other member than its type and id. */
void send_notice(Output *output, const char *type, cordon_text id);
void send_error(Output *output, cordon_text message);
