/* Each takes the arguments from its own name on, and returns the exit status. */
#pragma once

int run_main(int argc, char **argv);
int describe_main(int argc, char **argv);
int journal_main(int argc, char **argv);
int worker_main(int argc, char **argv);
