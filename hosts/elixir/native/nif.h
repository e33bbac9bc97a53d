/* What the files of the NIF share. Cordon.Native declares the same functions to Elixir.
 *
 * A function on a normal scheduler does about a millisecond of work at most. Where one step can't be cut
 * up, the function is listed a second time for dirty schedulers, and the Elixir side chooses by size.
 */
#pragma once

#include <erl_nif.h>

#include "base/base.h"
#include "cordon.h"

typedef ERL_NIF_TERM Term;

/* clang-format off */
#define NIF_ATOMS(X) \
    X(nil) X(true) X(false) X(ok) X(error) X(infinity) X(__struct__) X(javascript) X(output) \
    X(log) X(call) X(cancel) X(record) X(unknown) X(done) X(suspended) X(paused) X(more) \
    X(value) X(string) X(list) X(object) X(member) X(pairs) X(foreign) X(bad_text) \
    X(closed) X(long) X(malformed) X(huge_integer)
/* clang-format on */

#define ATOM_MEMBER(name) Term name##_atom;
typedef struct Atoms {
    NIF_ATOMS(ATOM_MEMBER)
} Atoms;

/* Written once, as the library loads. */
extern Atoms atoms;
extern ErlNifResourceType *run_type, *module_type, *dataset_type;

#define ATOM(name) (atoms.name##_atom)
#define NIF(name) Term name(ErlNifEnv *env, UNUSED int count, UNUSED const Term arguments[])

/* A copy of the text, or nil if there is none. */
Term text_term(ErlNifEnv *env, cordon_text text);
/* Accepts a binary, or nil for no text. */
bool read_text(ErlNifEnv *env, Term term, cordon_text *text);
/* {kind, name, message, line, column, frame, stack} */
Term error_term(ErlNifEnv *env, const cordon_error *error);
/* Tells the scheduler about work of that length. */
void report_work(ErlNifEnv *env, uint64_t nanoseconds);

/* encode.c, decode.c */
NIF(nif_encode);
NIF(nif_decode);
NIF(nif_members);

/* request.c */
/* The options point into the term, and into lists that options_release() frees, after a failure too. */
bool options_read(ErlNifEnv *env, Term request, cordon_options *options);
void options_release(const cordon_options *options);
NIF(nif_default_limits);
NIF(nif_describe);

/* prepared.c */
NIF(nif_module);
NIF(nif_dataset);
void module_destroy(ErlNifEnv *env, void *resource);
void dataset_destroy(ErlNifEnv *env, void *resource);

/* run.c */
NIF(nif_start);
NIF(nif_step);
NIF(nif_drain);
NIF(nif_resolve);
NIF(nif_reject);
NIF(nif_defer);
NIF(nif_abort);
NIF(nif_kill);
NIF(nif_close);
void run_destroy(ErlNifEnv *env, void *resource);

/* sweeper.c */
bool sweeper_start(void);
void sweeper_stop(void);
/* Frees a run, and then the terms that it borrowed, if any. */
void sweep(cordon_run *run, ErlNifEnv *borrowed);
