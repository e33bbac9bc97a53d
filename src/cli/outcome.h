/* A run's ending and its log lines as JSON, in the form that `--json` and the worker share. Each function
 * writes members, without the braces around them. */
#pragma once

#include "cli/bytes.h"

void write_outcome_members(Bytes *out, const cordon_outcome *outcome);
void write_log_members(Bytes *out, const cordon_event *log);

/* The ending of a run that the command itself refused or stopped. */
cordon_outcome failed_outcome(cordon_error_kind kind, cordon_text message);
