/* ovid.h: metamorphic tests inside a C or C++ program. Link with `pkg-config --libs ovid`.
 *
 * Load a spec as a test, give it a callback unless the spec names its own subject, run it, and read
 * the report.
 *
 * The library has no global state, prints nothing and never calls exit. (It aborts if malloc
 * fails.) It leaves your signal handlers, locale, floating-point mode, stdio buffers, exit
 * handlers, working directory and child processes as they are. Any number of threads may use it at
 * once, and may share an object through the calls that take it as const.
 *
 * Pointers that you pass in are borrowed for the call alone, unless it says otherwise. Each `_free`
 * accepts NULL. Text is UTF-8. */
#ifndef OVID_H
#define OVID_H

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct ovid_api_error ovid_error;     /* why Ovid could not do its job */
typedef struct ovid_api_test ovid_test;       /* a spec, its subject and the settings */
typedef struct ovid_api_call ovid_call;       /* one run of a callback */
typedef struct ovid_api_report ovid_report;   /* what running a test found */
typedef struct ovid_api_finding ovid_finding; /* a report's part for one relation */
typedef struct ovid_value ovid_value;         /* a value of the spec language; immutable */

/* Such as "0.1.0". */
const char *ovid_version(void);

/* ---- Errors ----
 *
 * A call that takes `err` returns NULL or false when it fails, and then sets `*err` to an error for
 * you to free. `err` may be NULL. A relation that fails is no error: it is in the report. */

/* One sentence. */
const char *ovid_error_message(const ovid_error *err);

/* Lines to show a person: the place, the message, the line of the spec and a hint. */
const char *ovid_error_text(const ovid_error *err);

/* NULL, 0 and 0 for an error that has no place in a spec. */
const char *ovid_error_file(const ovid_error *err);
unsigned ovid_error_line(const ovid_error *err);
unsigned ovid_error_column(const ovid_error *err);

void ovid_error_free(ovid_error *err);

/* ---- Tests ---- */

ovid_test *ovid_test_from_file(const char *path, ovid_error **err);

/* `name` stands for a path: messages show it, and the spec's own paths start in its folder. */
ovid_test *ovid_test_from_text(const char *name, const char *text, ovid_error **err);

void ovid_test_free(ovid_test *test);

/* What is doubtful in the spec, each with its place. NULL past the last. */
const char *ovid_test_warning(const ovid_test *test, size_t index);

/* These have the meanings and defaults of the options of `ovid run`. A test gets its random seed
 * when it is loaded. 0 groups, seconds of `time` or jobs is the default. */
void ovid_test_set_seed(ovid_test *test, uint64_t seed);
void ovid_test_set_groups(ovid_test *test, uint64_t groups);
void ovid_test_set_first(ovid_test *test, uint64_t group);
void ovid_test_set_time(ovid_test *test, double seconds);
void ovid_test_set_shrink_time(ovid_test *test, double seconds);
void ovid_test_set_shrink_pins(ovid_test *test, bool shrink);
void ovid_test_set_jobs(ovid_test *test, unsigned jobs);
void ovid_test_set_false_alarms(ovid_test *test, double chance);

/* "random", "latin" or "guided". */
bool ovid_test_set_strategy(ovid_test *test, const char *name, ovid_error **err);

/* Adds a relation to the only ones that are checked. */
bool ovid_test_only(ovid_test *test, const char *relation, ovid_error **err);

/* Gives an input or a relation's `let` the value of a constant expression, such as "[1, 2]". */
bool ovid_test_pin(ovid_test *test, const char *name, const char *expression, ovid_error **err);

/* Once `*flag` is not 0, a run stops soon and reports what it has. Keeps the pointer. */
void ovid_test_set_interrupt(ovid_test *test, const volatile sig_atomic_t *flag);

/* Checks the relations and shrinks what fails. Every process that it starts has ended when it
 * returns, and you get a SIGCHLD for each. It is no cancellation point. A spec that recurses deeply
 * needs the usual 8 MB of stack. */
ovid_report *ovid_test_run(const ovid_test *test, ovid_error **err);

/* ---- A callback as the subject ----
 *
 * THE CALLBACK NEVER RUNS IN YOUR PROCESS. It runs in workers: copies of your process that
 * ovid_test_run makes with fork(), several at once, and anew after a crash and to confirm a
 * failure. That is how a crash, a hang or an exit fails one group and leaves you running. So:
 *
 *  - It sees your memory as it was during ovid_test_run. What it writes there, through `context` or
 *    a global, you never see; later calls in the same worker do. Files that it writes are real.
 *  - Your other threads are not there, and a lock that one of them held stays held.
 *  - Your file descriptors are closed and your signal handlers are off. Open what it needs in the
 *    set-up callback. What it prints is dropped, or quoted in the report if it crashes.
 *  - It has your working directory, locale and floating-point mode.
 *  - It must not leave by longjmp, as the assertions of some test frameworks do: return
 *    ovid_call_fail instead. A C++ exception that escapes it is a crash. */

/* Makes one run. Returns its `out`, or NULL after ovid_call_fail or a read that failed. */
typedef const ovid_value *ovid_callback(ovid_call *call, void *context);

/* Runs once in each worker, before the first call. False makes ovid_test_run fail. */
typedef bool ovid_setup_callback(void *context);

/* The spec then needs no `subject` block; one that it has may hold `timeout` and `stochastic`.
 * Keeps `context`, which both callbacks get. */
void ovid_test_set_callback(ovid_test *test, ovid_callback *callback, void *context);
void ovid_test_set_setup(ovid_test *test, ovid_setup_callback *setup);

/* These read an input, a top-level `let` or `seed` of the run. On false or NULL, return NULL: the
 * cause is recorded, and decides the run whatever you return. A number that does not fit discards
 * the group; an unknown name or a wrong type makes ovid_test_run fail.
 *
 * Arrays and text are copies that you may change, and last until the callback has returned. Text
 * ends in a NUL; `size`, which may be NULL, does not count that. A spec's array or image is read as
 * all its numbers, row by row, or by ovid_call_value as nested lists. */
#define OVID_CHECKED __attribute__((warn_unused_result))
OVID_CHECKED bool ovid_call_int64(ovid_call *call, const char *name, int64_t *number);
OVID_CHECKED bool ovid_call_uint64(ovid_call *call, const char *name, uint64_t *number);
OVID_CHECKED bool ovid_call_int(ovid_call *call, const char *name, int *number);
OVID_CHECKED bool ovid_call_double(ovid_call *call, const char *name, double *number);
OVID_CHECKED bool ovid_call_bool(ovid_call *call, const char *name, bool *truth);
#undef OVID_CHECKED
int64_t *ovid_call_int64s(ovid_call *call, const char *name, size_t *count);
int *ovid_call_ints(ovid_call *call, const char *name, size_t *count);
double *ovid_call_doubles(ovid_call *call, const char *name, size_t *count);
char *ovid_call_text(ovid_call *call, const char *name, size_t *size); /* bytes too */
const ovid_value *ovid_call_value(ovid_call *call, const char *name);  /* of any kind */

/* Fails the group with this message. Returns NULL. */
const ovid_value *ovid_call_fail(ovid_call *call, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* These copy their arguments into a value that lasts as long as the run needs it. They give NULL,
 * with the cause recorded, for a part that is NULL or a size past the language's limits. */
const ovid_value *ovid_make_none(ovid_call *call);
const ovid_value *ovid_make_bool(ovid_call *call, bool truth);
const ovid_value *ovid_make_int64(ovid_call *call, int64_t number);
const ovid_value *ovid_make_uint64(ovid_call *call, uint64_t number);
const ovid_value *ovid_make_double(ovid_call *call, double number);
const ovid_value *ovid_make_text(ovid_call *call, const char *text, size_t size);
const ovid_value *ovid_make_bytes(ovid_call *call, const void *bytes, size_t size);
const ovid_value *ovid_make_int64s(ovid_call *call, const int64_t *numbers, size_t count);
const ovid_value *ovid_make_ints(ovid_call *call, const int *numbers, size_t count);
const ovid_value *ovid_make_doubles(ovid_call *call, const double *numbers, size_t count);
const ovid_value *ovid_make_list(ovid_call *call, const ovid_value *const *items, size_t count);
const ovid_value *ovid_make_record(ovid_call *call, const char *const *names,
                                   const ovid_value *const *values, size_t count);

/* ---- Reports ----
 *
 * All that these return belongs to the report, which may outlive its test. */

typedef enum { OVID_VERDICT_PASS, OVID_VERDICT_FAIL, OVID_VERDICT_INCONCLUSIVE } ovid_verdict;

/* A fail if any relation failed, and a pass only if there are relations and all passed. */
ovid_verdict ovid_report_verdict(const ovid_report *report);
uint64_t ovid_report_seed(const ovid_report *report);

/* What `ovid run` prints, what it prints with --json, and what it writes with --junit. */
const char *ovid_report_text(const ovid_report *report);
const char *ovid_report_json(const ovid_report *report);
const char *ovid_report_junit(const ovid_report *report);

/* One finding for each relation that was checked, in the spec's order. NULL if there is no such. */
size_t ovid_report_count(const ovid_report *report);
const ovid_finding *ovid_report_finding(const ovid_report *report, size_t index);
const ovid_finding *ovid_report_find(const ovid_report *report, const char *relation);

void ovid_report_free(ovid_report *report);

const char *ovid_finding_name(const ovid_finding *finding);
ovid_verdict ovid_finding_verdict(const ovid_finding *finding);
uint64_t ovid_finding_groups(const ovid_finding *finding);
uint64_t ovid_finding_discarded(const ovid_finding *finding);
uint64_t ovid_finding_runs(const ovid_finding *finding);

/* Why it is inconclusive or failed without a counterexample, or a caution. May be NULL. */
const char *ovid_finding_note(const ovid_finding *finding);

/* The shrunk group, as the dict that the JSON report calls "counterexample". NULL for none. */
const ovid_value *ovid_finding_counterexample(const ovid_finding *finding);

/* Parts of that. Run 0 is the source, and the follow-ups come after it. NULL if there is no such
 * run or input, and for the output of a run that did not end well. */
const ovid_value *ovid_finding_input(const ovid_finding *finding, size_t run, const char *name);
const ovid_value *ovid_finding_output(const ovid_finding *finding, size_t run);

/* ---- Values ----
 *
 * These take NULL as a missing value, so that look-ups can be chained. */

typedef enum {
    OVID_KIND_MISSING,
    OVID_KIND_NONE,
    OVID_KIND_BOOL,
    OVID_KIND_INT,
    OVID_KIND_FLOAT,
    OVID_KIND_TEXT,
    OVID_KIND_BYTES,
    OVID_KIND_LIST,
    OVID_KIND_DICT
} ovid_kind;

ovid_kind ovid_value_kind(const ovid_value *value);

/* False, leaving `*number` alone, for a value of another kind or one that does not fit. A bool is
 * an int, and an int is a double. */
bool ovid_value_int64(const ovid_value *value, int64_t *number);
bool ovid_value_uint64(const ovid_value *value, uint64_t *number);
bool ovid_value_double(const ovid_value *value, double *number);

/* Text or bytes with a NUL after them; else NULL. */
const char *ovid_value_text(const ovid_value *value);

/* Bytes of text, items of a list, entries of a dict; else 0. */
size_t ovid_value_size(const ovid_value *value);

/* An item of a list, or a dict's value or key by its position or name. NULL if there is none. */
const ovid_value *ovid_value_item(const ovid_value *value, size_t index);
const ovid_value *ovid_value_key(const ovid_value *value, size_t index);
const ovid_value *ovid_value_field(const ovid_value *value, const char *name);

/* Writes the value as one would type it in a spec. Cuts it short and counts as snprintf does. */
size_t ovid_value_format(const ovid_value *value, char *buffer, size_t capacity);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
