#include "engine/server.h"

#include <stdlib.h>

static void collect(struct ovid_server *server, uint64_t from, uint64_t to)
{
    server->subject->runner.collect(&server->subject->runner);
    for (uint64_t number = from; number < to; number++) {
        struct ovid_group *group = &server->groups[number & server->mask];
        if (group->outcome == OVID_WAITING && !group->ev.running)
            ovid_group_resume(group);
    }
}

static bool is_full(const struct ovid_subject *subject, uint64_t in_flight)
{
    return in_flight >= subject->window || (subject->saturated && in_flight);
}

const struct ovid_group *ovid_serve_groups(struct ovid_server *server,
                                           const struct ovid_stretch *stretch)
{
    struct ovid_board *board = server->board;
    uint64_t counted = stretch->first, started = counted, end = counted + stretch->count,
             spare = stretch->spare;

    ovid_tally_clear(&board->tally);
    board->group = counted;
    while (counted < end) {
        const struct ovid_group *oldest = &server->groups[counted & server->mask];
        if (counted < started && oldest->outcome != OVID_WAITING) {
            if (OVID_UNLIKELY(server->memo.keeps))
                ovid_memo_keep(&server->memo, &oldest->ev);
            if (OVID_UNLIKELY(ovid_group_failed(oldest)))
                return oldest;
            struct ovid_group_end ending = ovid_end_of(oldest);
            ovid_tally_add(&board->tally, &ending);
            if (OVID_UNLIKELY(spare) && ending.outcome == OVID_DISCARDED && !ending.runs) {
                spare--;
                end++;
            }
            atomic_store_explicit(&board->group, ++counted, memory_order_relaxed);
        } else if (started == end || is_full(server->subject, started - counted)) {
            collect(server, counted, started);
        } else if (atomic_load_explicit(&board->stop, memory_order_relaxed)) {
            end = started;
        } else {
            ovid_group_start(&server->groups[started & server->mask], &server->plan, started);
            started++;
        }
    }
    return NULL;
}

static void report(struct ovid_server *server, const struct ovid_group *group, enum ovid_want want)
{
    struct ovid_buffer *out = &server->body;
    struct ovid_group_end end = ovid_end_of(group);

    if (server->memo.keeps)
        ovid_memo_keep(&server->memo, &group->ev);
    server->board->tally.runs += end.runs;
    ovid_buffer_add(out, &end, sizeof end);
    size_t block = ovid_open_block(out);
    if (want == OVID_WANT_READINGS)
        ovid_buffer_add(out, group->readings.items,
                        group->readings.count * sizeof *group->readings.items);
    else if (want == OVID_WANT_RECORD)
        ovid_encode_record(out, group->ev.chooser.record);
    ovid_close_block(out, block);
    if (!ovid_group_failed(group))
        return;
    block = ovid_open_block(out);
    ovid_encode_endings(out, &group->ev);
    ovid_close_block(out, block);
}

void ovid_serve_probes(struct ovid_server *server, enum ovid_want want, struct ovid_reader orders)
{
    struct ovid_record *records = ovid_alloc((server->mask + 1) * sizeof *records), *script = NULL;
    struct ovid_arena arena = {0};
    uint64_t reported = 0, started = 0;
    bool faulted = false;

    ovid_tally_clear(&server->board->tally);
    server->board->group = 0;
    while (!faulted && (reported < started || orders.at < orders.end)) {
        const struct ovid_group *oldest = &server->groups[reported & server->mask];
        if (reported < started && oldest->outcome != OVID_WAITING) {
            report(server, oldest, want);
            faulted = ovid_ends_worker(ovid_end_of(oldest));
            server->board->group = ++reported;
        } else if (orders.at == orders.end || is_full(server->subject, started - reported)) {
            collect(server, reported, started);
        } else {
            struct ovid_group *group = &server->groups[started & server->mask];
            struct ovid_probe_order order;
            ovid_read_raw(&orders, &order, sizeof order);
            if (order.script == OVID_NEW_SCRIPT)
                script = ovid_decode_record(&orders, &arena);
            group->ev.chooser.script = order.script == OVID_NO_SCRIPT ? NULL : script;
            group->ev.chooser.record = order.script != OVID_NO_SCRIPT || want == OVID_WANT_RECORD
                                           ? &records[started & server->mask]
                                           : NULL;
            group->repeat = order.repeat;
            group->takes_readings = want == OVID_WANT_READINGS;
            ovid_group_start(group, &server->plan, order.group);
            started++;
        }
    }
    for (uint64_t i = 0; i <= server->mask; i++)
        ovid_record_free(&records[i]);
    free(records);
    ovid_arena_free(&arena);
}
