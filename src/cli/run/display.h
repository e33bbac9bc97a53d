/* What `cordon run` prints: logs and errors on standard error, the result on standard output.
 *
 * A terminal gets colour and an indented result, and the control characters in a script's text are escaped
 * there, so that it can't move the cursor or change the terminal. A file or pipe gets the text as it is.
 */
#pragma once

#include "cli/bytes.h"

typedef struct Screen {
    int descriptor;
    bool terminal, colour;
    Bytes text; /* not yet written */
} Screen;

typedef struct Display {
    Screen output, errors;
    bool json;  /* everything goes into one object, at the end */
    Bytes logs; /* that object's log lines so far */
} Display;

Display display_open(bool json);
void display_log(Display *display, const cordon_event *log);
/* Passes on what a host function's command wrote to its standard error. */
void display_diagnostics(Display *display, cordon_text text);
/* Adds text to the standard output. */
void display_text(Display *display, cordon_text text);
/* `source` is what to call the script in an error's position. */
void display_outcome(Display *display, const cordon_outcome *outcome, const char *source);
/* Writes all that is waiting. Exits if the result can't be written. */
void display_flush(Display *display);
void display_close(Display *display);
