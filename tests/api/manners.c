/* A host with settings of its own, all of which must survive. Needs a locale with a decimal comma.
 * Each line that it writes must come out once. */
#include <errno.h>
#include <fcntl.h>
#include <fenv.h>
#include <locale.h>
#include <stdlib.h>
#include <sys/wait.h>

#include "check.h"

static int calls, set_ups;

static void note(const char *line)
{
    int log = open("log", O_WRONLY | O_APPEND | O_CREAT, 0600);

    CHECK(write(log, line, strlen(line)) > 0);
    close(log);
}

static void at_exit(void)
{
    note("exit handler\n");
}

static void on_signal(int number)
{
    if (number != SIGCHLD)
        note("signal handler\n");
}

static bool set_up(void *context UNUSED)
{
    return ++set_ups == 1;
}

/* Gives x as text with the host's comma, if all is as ovid.h promises. */
static const ovid_value *observe(ovid_call *call, void *context UNUSED)
{
    char text[32];
    double x;
    const char *shown = ovid_call_text(call, "shown", NULL);

    calls++;
    if (!shown || !ovid_call_double(call, "x", &x))
        return NULL;
    if (set_ups != 1 || fegetround() != FE_UPWARD || access("here", F_OK) != 0)
        return ovid_call_fail(call, "these are not the host's surroundings");
    if (!strchr(shown, '.'))
        return ovid_call_fail(call, "the spec wrote %s", shown);
    return ovid_make_text(call, text, (size_t)snprintf(text, sizeof text, "%.1f", x));
}

static const ovid_value *leave(ovid_call *call UNUSED, void *by_signal)
{
    puts("from the callback");
    if (by_signal)
        raise(*(int *)by_signal);
    exit(0);
}

static void expect(ovid_test *test, ovid_verdict verdict, const char *words)
{
    ovid_report *report = run(test);

    check(ovid_report_verdict(report) == verdict && strstr(ovid_report_text(report), words), 0,
          ovid_report_text(report));
    ovid_report_free(report);
    ovid_test_free(test);
}

static void run_tests(void)
{
    ovid_test *test = load("input x = integers(0, 9) + 0.5\n"
                           "let shown = f\"{x:.2f}\"\n"
                           "relation r {\n x' = x + 1\n"
                           " expect out' == f\"{x':.1f}\".replace(\".\", \",\")\n"
                           " expect x + 1e-30 == x and x / 0 == inf\n}\n",
                           observe, NULL);

    ovid_test_set_setup(test, set_up);
    expect(test, OVID_VERDICT_PASS, " in 0.");
    expect(load(STEPS, leave, NULL), OVID_VERDICT_FAIL, "exited with status 0");
    expect(load(STEPS, leave, &(int){SIGILL}), OVID_VERDICT_FAIL, "SIGILL");
    expect(load(STEPS, leave, &(int){SIGSEGV}), OVID_VERDICT_FAIL, "SIGSEGV");
    expect(load("subject { command = [\"echo\", x + 0.5] }\n"
                "input x = integers(0, 9)\n"
                "relation r {\n x' = x + 1\n expect float(out') == x + 1.5\n}\n",
                NULL, NULL),
           OVID_VERDICT_PASS, "200 groups");
}

int main(void)
{
    const int signals[] = {SIGINT, SIGTERM, SIGPIPE, SIGCHLD, SIGILL, SIGSEGV, SIGUSR1};
    const size_t count = sizeof signals / sizeof *signals;
    struct sigaction action = {.sa_handler = on_signal};
    sigset_t mask;
    int status;

    pid_t child = fork();
    if (child == 0)
        _exit(7);
    CHECK(setlocale(LC_ALL, "") && *localeconv()->decimal_point == ',');
    CHECK(atexit(at_exit) == 0);
    for (size_t i = 0; i < count; i++)
        sigaction(signals[i], &action, NULL);
    sigemptyset(&mask);
    sigaddset(&mask, SIGUSR2);
    sigprocmask(SIG_SETMASK, &mask, NULL);
    FILE *file = fopen("here", "w");
    fputs("in a file's buffer\n", file);
    fputs("in stdout's buffer\n", stdout);
    fesetround(FE_UPWARD);
    feenableexcept(FE_DIVBYZERO);
    int next_descriptor = dup(0);
    close(next_descriptor);

    run_tests();

    CHECK(calls == 0 && set_ups == 0 && access("here", F_OK) == 0);
    CHECK(fegetround() == FE_UPWARD && fegetexcept() == FE_DIVBYZERO);
    CHECK(uselocale((locale_t)0) == LC_GLOBAL_LOCALE && *localeconv()->decimal_point == ',');
    for (size_t i = 0; i < count; i++)
        CHECK(sigaction(signals[i], NULL, &action) == 0 && action.sa_handler == on_signal);
    sigprocmask(SIG_SETMASK, NULL, &mask);
    CHECK(sigismember(&mask, SIGUSR2) && !sigismember(&mask, SIGTERM));
    CHECK(wait(&status) == child && WEXITSTATUS(status) == 7);
    CHECK(wait(&status) < 0 && errno == ECHILD);
    CHECK(dup(0) == next_descriptor && fcntl(next_descriptor + 1, F_GETFD) < 0);
    CHECK(lseek(fileno(file), 0, SEEK_END) == 0);

    /* Nor does it need to reap its own children. */
    signal(SIGCHLD, SIG_IGN);
    expect(load(STEPS, leave, &(int){SIGSEGV}), OVID_VERDICT_FAIL, "SIGSEGV");
    return 0;
}
