/* A process that can be made to behave like any leak. It is run through a link, under the name that
 * it plays. It does what each argument says, in order, ignores the others, and then waits for ever. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static void become(const char *command) {
    execl("/bin/sh", "sh", "-c", command, (char *)NULL);
    _exit(127);
}

/* Starts a child as Node does, with a socket pair for its input. */
static void start_child(const char *command) {
    int pair[2];
    socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair);
    if (fork() == 0) {
        dup2(pair[1], 0);
        become(command);
    }
    close(pair[1]);
}

/* Starts a child in a terminal, which stays open for as long as this process lives. */
static void start_in_terminal(const char *command) {
    int window = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    unlockpt(window);
    if (fork() == 0) {
        setsid();
        int terminal = open(ptsname(window), O_RDWR);
        for (int standard = 0; standard < 3; standard++) dup2(terminal, standard);
        become(command);
    }
}

/* Listens on a port that the system picks, and leaves its number in a file. */
static int listen_anywhere(const char *file) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t length = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    bind(listener, (struct sockaddr *)&address, length);
    listen(listener, 1);
    getsockname(listener, (struct sockaddr *)&address, &length);
    dprintf(creat(file, 0600), "%d\n", ntohs(address.sin_port));
    return listener;
}

static void connect_to(const char *path) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    strncpy(address.sun_path, path, sizeof address.sun_path - 1);
    connect(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), (struct sockaddr *)&address, sizeof address);
}

static void fork_and_exit(int signal_number) {
    signal(signal_number, SIG_IGN);
    if (fork() != 0) _exit(0);
}

static void fork_for_ever(int signal_number) {
    signal(signal_number, SIG_IGN);
    for (int children = 0; children < 500 && fork() != 0; children++) usleep(20000);
}

static const char *value_of(const char *argument, const char *key) {
    return strncmp(argument, key, strlen(key)) == 0 ? argument + strlen(key) : NULL;
}

int main(int count, char **arguments) {
    int listener = -1, hangs_up = 0;
    signal(SIGHUP, SIG_DFL);
    signal(SIGTERM, SIG_DFL);
    for (int next = 1; next < count; next++) {
        const char *argument = arguments[next], *value;
        if (!strcmp(argument, "ignore-term")) signal(SIGTERM, SIG_IGN);
        if (!strcmp(argument, "ignore-hup")) signal(SIGHUP, SIG_IGN);
        if (!strcmp(argument, "fork-and-exit-on-term")) signal(SIGTERM, fork_and_exit);
        if (!strcmp(argument, "fork-for-ever-on-term")) signal(SIGTERM, fork_for_ever);
        if (!strcmp(argument, "subreaper")) prctl(PR_SET_CHILD_SUBREAPER, 1);
        if (!strcmp(argument, "die-with-parent")) prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (!strcmp(argument, "unreadable")) prctl(PR_SET_DUMPABLE, 0);
        /* What it runs cannot look into an unreadable process, even as root. */
        if (!strcmp(argument, "no-ptrace")) prctl(PR_CAPBSET_DROP, CAP_SYS_PTRACE);
        if (!strcmp(argument, "hang-up")) hangs_up = 1;
        if (!strcmp(argument, "setsid")) setsid();
        if (!strcmp(argument, "own-group")) setpgid(0, 0);
        if (!strcmp(argument, "defunct-child") && fork() == 0) _exit(0);
        if ((value = value_of(argument, "become="))) become(value);
        if ((value = value_of(argument, "child="))) start_child(value);
        if ((value = value_of(argument, "terminal="))) start_in_terminal(value);
        if ((value = value_of(argument, "connect="))) connect_to(value);
        if ((value = value_of(argument, "listen="))) listener = listen_anywhere(value);
        if ((value = value_of(argument, "ready="))) {
            int file = creat(value, 0600);
            dprintf(file, "%d\n", getpid());
            close(file);
        }
        if (!strcmp(argument, "spin")) for (;;) nice(19);
    }
    for (;;) {
        int caller = listener < 0 ? pause() : accept(listener, NULL, NULL);
        if (hangs_up) close(caller);
    }
}
