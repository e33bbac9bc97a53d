/* What both `cordon run` and the worker say about a run. */
#pragma once

#include "cli/bytes.h"

/* These write JSON members, without the braces around them. */
void write_outcome_members(Bytes *out, const cordon_outcome *outcome);
void write_log_members(Bytes *out, const cordon_event *log);

/* Adds the plain text of cordon_describe(). */
void write_description(Bytes *out, const cordon_options *options);

/* The ending of a run that the command itself refused or stopped. */
cordon_outcome failed_outcome(cordon_error_kind kind, cordon_text message);
