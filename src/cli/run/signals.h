/* Turns signals into something that poll() can wait for. */
#pragma once

/* From now on SIGINT, SIGTERM, SIGHUP and SIGCHLD make signals_descriptor() readable, until it is drained. */
void signals_watch(void);
int signals_descriptor(void);
void signals_drain(void);

typedef enum StopRequest {
    STOP_NONE,
    STOP_ABORT, /* one SIGINT */
    STOP_KILL,  /* a second one, SIGTERM or SIGHUP */
} StopRequest;

/* The strongest so far. */
StopRequest stop_request(void);
