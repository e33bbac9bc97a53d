#include "cli/run/commands.h"

#include "cli/run/files.h"
#include "cli/run/signals.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ; /* NOLINT(readability-redundant-declaration): only glibc declares it */

enum {
    STREAM_COUNT = 3,
    RESERVED_DESCRIPTORS = 32,
    READ_SIZE = 64 * 1024,
    MAX_DIAGNOSTIC_BYTES = 8 * 1024
};

static const char id_prefix[] = "CORDON_CALL_ID=";

struct Command {
    Command *next;
    uint64_t call;
    const char *shell_text;
    Bytes name;
    Bytes id_setting;          /* for its environment; empty if the call has no id */
    pid_t process;             /* also its process group; 0 if there is none to end */
    int pipes[STREAM_COUNT];   /* our ends, by the child's descriptor; -1 once closed */
    Bytes bytes[STREAM_COUNT]; /* its arguments, its output, and the end of its diagnostics */
    size_t sent;
};

static void close_pipe(Command *command, int stream)
{
    if (command->pipes[stream] >= 0)
        close(command->pipes[stream]);
    command->pipes[stream] = -1;
}

/* A process that is told to end isn't waited for: it may take its time, and we soon exit. */
static void command_free(Command *command)
{
    if (command->process)
        kill(-command->process, SIGTERM);
    for (int stream = 0; stream < STREAM_COUNT; stream++) {
        close_pipe(command, stream);
        bytes_free(&command->bytes[stream]);
    }
    bytes_free(&command->name);
    bytes_free(&command->id_setting);
    free(command);
}

/* ---- Starting ---- */

/* Ours, but that the id is this call's or absent: a command that is itself `cordon run` must not lend its own
 * id to all of its calls. */
static Bytes environment_for(Command *command)
{
    Bytes settings = {};
    for (char **setting = environ; *setting; setting++)
        if (!text_starts_with(cordon_string(*setting), cordon_string(id_prefix)))
            bytes_add(&settings, setting, sizeof(char *));
    char *last[] = { command->id_setting.length ? bytes_string(&command->id_setting) : NULL, NULL };
    bytes_add(&settings, last, sizeof last);
    return settings;
}

/* In a group of its own, so that ending it also ends what the shell started. Returns an error number. */
static int spawn_shell(Command *command, const int child_ends[STREAM_COUNT])
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        posix_spawn_file_actions_adddup2(&actions, child_ends[stream], stream);
    sigset_t restored;
    sigemptyset(&restored);
    sigaddset(&restored, SIGPIPE);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &restored);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);

    char *arguments[] = { "sh", "-c", (char *)command->shell_text, NULL };
    pid_t process;
    Bytes environment = environment_for(command);
    int error =
        posix_spawn(&process, "/bin/sh", &actions, &attributes, arguments, BYTES_ITEMS(environment, char *));
    bytes_free(&environment);
    command->process = error ? 0 : process;
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static int command_start(Command *command)
{
    int child_ends[STREAM_COUNT];
    int made = 0;
    for (int ends[2]; made < STREAM_COUNT && pipe(ends) == 0; made++) {
        child_ends[made] = ends[made != STDIN_FILENO];
        command->pipes[made] = ends[made == STDIN_FILENO];
        fcntl(ends[0], F_SETFD, FD_CLOEXEC);
        fcntl(ends[1], F_SETFD, FD_CLOEXEC);
        fcntl(command->pipes[made], F_SETFL, O_NONBLOCK);
    }
    int error = made == STREAM_COUNT ? spawn_shell(command, child_ends) : errno;
    while (made--)
        close(child_ends[made]);
    return error;
}

/* ---- Answering ---- */

/* Takes `message`. `exit_code` is left out if it is 0. */
static void reject(Commands *commands, const Command *command, Bytes message, int exit_code)
{
    Bytes error = {};
    bytes_add_string(&error, "{\"message\":");
    bytes_add_quoted(&error, bytes_text(&message));
    if (exit_code)
        bytes_add_format(&error, ",\"exitCode\":%d", exit_code);
    bytes_add_string(&error, "}");
    cordon_reject(commands->run, command->call, bytes_text(&error));
    bytes_free(&error);
    bytes_free(&message);
}

/* The start of a message about the command. It gives the function's name and never the command's text,
 * which may hold a secret. */
static Bytes message_about(const Command *command, const char *what)
{
    Bytes message = {};
    bytes_add_text(&message, bytes_text(&command->name));
    bytes_add_format(&message, " %s", what);
    return message;
}

static cordon_text trimmed(const Bytes *bytes)
{
    cordon_text text = text_without_byte_order_mark(bytes_text(bytes));
    while (text.length && isspace((unsigned char)text.data[text.length - 1]))
        text.length--;
    return text;
}

static void answer_failure(Commands *commands, const Command *command, int status)
{
    Bytes message =
        message_about(command, WIFEXITED(status) ? "exited with status " : "was ended by signal ");
    bytes_add_number(&message, (uint64_t)(WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status)));
    cordon_text diagnostics = trimmed(&command->bytes[STDERR_FILENO]);
    if (diagnostics.length) {
        bytes_add_string(&message, ": ");
        bytes_add_text(&message, diagnostics);
    }
    reject(commands, command, message, WIFEXITED(status) ? WEXITSTATUS(status) : 0);
}

static void answer_success(Commands *commands, const Command *command)
{
    display_diagnostics(commands->display, bytes_text(&command->bytes[STDERR_FILENO]));
    cordon_text output = trimmed(&command->bytes[STDOUT_FILENO]);
    Bytes message = message_about(command, "printed something that is not valid JSON: ");
    if (output.length && !check_json(output, &message)) {
        reject(commands, command, message, 0);
        return;
    }
    bytes_free(&message);
    cordon_resolve(commands->run, command->call, output.length ? output : cordon_string("null"));
}

/* ---- Running ---- */

static void send_arguments(Command *command)
{
    const Bytes *arguments = &command->bytes[STDIN_FILENO];
    ssize_t count = write(command->pipes[STDIN_FILENO], arguments->data + command->sent,
                          arguments->length - command->sent);
    if (count > 0)
        command->sent += (size_t)count;
    if (command->sent == arguments->length || (count < 0 && errno != EAGAIN))
        close_pipe(command, STDIN_FILENO);
}

static void receive(Command *command, int stream)
{
    Bytes *bytes = &command->bytes[stream];
    ssize_t count = read(command->pipes[stream], bytes_reserve(bytes, READ_SIZE), READ_SIZE);
    if (count > 0)
        bytes->length += (size_t)count;
    else if (count == 0 || errno != EAGAIN)
        close_pipe(command, stream);
    if (stream == STDERR_FILENO && bytes->length > MAX_DIAGNOSTIC_BYTES)
        bytes_drop(bytes, bytes->length - MAX_DIAGNOSTIC_BYTES);
}

/* Moves the bytes that are ready. Returns true once the call is answered. */
static bool command_advance(Commands *commands, Command *command, const struct pollfd *watches)
{
    if (watches[STDIN_FILENO].revents)
        send_arguments(command);
    for (int stream = STDOUT_FILENO; stream < STREAM_COUNT; stream++)
        if (watches[stream].revents)
            receive(command, stream);
    if (command->bytes[STDOUT_FILENO].length > commands->output_limit) {
        reject(commands, command, message_about(command, "printed more than the run's memory limit"), 0);
        return true;
    }
    int status;
    if (command->pipes[STDOUT_FILENO] >= 0 || waitpid(command->process, &status, WNOHANG) <= 0)
        return false;
    command->process = 0;
    if (command->pipes[STDERR_FILENO] >= 0)
        receive(command, STDERR_FILENO);
    if (status == 0)
        answer_success(commands, command);
    else
        answer_failure(commands, command, status);
    return true;
}

/* Returns true if it answered a call, whose command couldn't start. */
static bool start_queued(Commands *commands)
{
    bool answered = false;
    while (commands->queued && commands->running_count < commands->concurrency) {
        Command *command = commands->queued;
        commands->queued = command->next;
        int error = command_start(command);
        if (error) {
            Bytes message = message_about(command, "could not start: ");
            bytes_add_string(&message, strerror(error));
            reject(commands, command, message, 0);
            command_free(command);
            answered = true;
            continue;
        }
        command->next = commands->running;
        commands->running = command;
        commands->running_count++;
    }
    return answered;
}

static void drop_running(Commands *commands, Command **link)
{
    Command *command = *link;
    *link = command->next;
    commands->running_count--;
    if (command->process)
        bytes_add(&commands->dismissed, &command->process, sizeof(pid_t));
    command_free(command);
}

static void reap_dismissed(Commands *commands)
{
    pid_t *processes = BYTES_ITEMS(commands->dismissed, pid_t);
    size_t left = 0;
    for (size_t i = 0; i < BYTES_COUNT(commands->dismissed, pid_t); i++)
        if (waitpid(processes[i], NULL, WNOHANG) == 0)
            processes[left++] = processes[i];
    commands->dismissed.length = left * sizeof(pid_t);
}

void commands_wait(Commands *commands, int timeout_ms)
{
    if (start_queued(commands))
        timeout_ms = 0;
    size_t count = 0;
    struct pollfd *watches = must_have(calloc(1 + STREAM_COUNT * commands->running_count, sizeof *watches));
    watches[count++] = (struct pollfd){ .fd = signals_descriptor(), .events = POLLIN };
    for (const Command *command = commands->running; command; command = command->next)
        for (int stream = 0; stream < STREAM_COUNT; stream++)
            watches[count++] =
                (struct pollfd){ .fd = command->pipes[stream], .events = stream ? POLLIN : POLLOUT };
    poll(watches, count, timeout_ms);
    signals_drain(); /* before the children are asked, so that no exit goes unseen */
    reap_dismissed(commands);

    const struct pollfd *watch = watches + 1;
    for (Command **link = &commands->running; *link; watch += STREAM_COUNT) {
        if (command_advance(commands, *link, watch))
            drop_running(commands, link);
        else
            link = &(*link)->next;
    }
    free(watches);
}

/* More would fail for want of descriptors, where they could have waited. */
size_t commands_possible_at_once(void)
{
    long descriptors = sysconf(_SC_OPEN_MAX);
    return descriptors > RESERVED_DESCRIPTORS + STREAM_COUNT
               ? (size_t)(descriptors - RESERVED_DESCRIPTORS) / STREAM_COUNT
               : 1;
}

void commands_add(Commands *commands, const char *shell_text, const cordon_event *call)
{
    Command *command = must_have(malloc(sizeof *command));
    *command = (Command){ .call = call->call, .shell_text = shell_text, .pipes = { -1, -1, -1 } };
    bytes_add_text(&command->name, call->name);
    if (call->id.length)
        bytes_add_format(&command->id_setting, "%s%.*s", id_prefix, (int)call->id.length, call->id.data);
    bytes_add_text(&command->bytes[STDIN_FILENO], call->text);
    bytes_add_string(&command->bytes[STDIN_FILENO], "\n");
    *(commands->queued ? &commands->last_queued->next : &commands->queued) = command;
    commands->last_queued = command;
}

void commands_cancel(Commands *commands, uint64_t call)
{
    for (Command **link = &commands->running; *link; link = &(*link)->next) {
        if ((*link)->call == call) {
            drop_running(commands, link);
            return;
        }
    }
    for (Command *command = commands->queued, *before = NULL; command;
         before = command, command = command->next) {
        if (command->call == call) {
            *(before ? &before->next : &commands->queued) = command->next;
            if (command == commands->last_queued)
                commands->last_queued = before;
            command_free(command);
            return;
        }
    }
}

void commands_cancel_all(Commands *commands)
{
    while (commands->running)
        drop_running(commands, &commands->running);
    while (commands->queued)
        commands_cancel(commands, commands->queued->call);
}

void commands_free(Commands *commands)
{
    commands_cancel_all(commands);
    bytes_free(&commands->dismissed);
}
