// Joins a tank battle as a guest, and for five seconds drives in a ring with the trigger held.

#include <pulsegate.h>
#include <stdio.h>
#include <unistd.h>

typedef struct { uint32_t id; float x, y; } Tank;
static const PgField FIELDS[] = {PG_FIELD(Tank, x, PG_F32), PG_FIELD(Tank, y, PG_F32)};
static const PgShape TANK = PG_SHAPE("tank", Tank, FIELDS);

int main(int argc, char **argv) {
    PgOptions options = {.url = argc > 1 ? argv[1] : "http://127.0.0.1:8080"};
    uint64_t client;
    if (pg_connect(&options, &client) < 0) return puts(pg_last_error()), 1;
    pg_request(client, 2, 0, "play", "{\"mode\": \"tanks\"}");

    for (uint32_t ticks = 0; ticks < 150; usleep(16000)) {
        PgEvent event;
        while (pg_poll(client, &event) > 0) {
            if (event.kind == PG_REFUSED || event.kind == PG_ENDED) return puts(event.reason), 1;
            // Bits 0 to 2 are the direction, 8 drives and 16 fires.
            if (event.kind == PG_TICK) pg_send_controls(client, (ticks++ / 20 % 8) | 8 | 16);
        }
        PgState state;
        Tank own;
        pg_get_state(client, &state);
        if (pg_row(client, &TANK, PG_INTERPOLATED, state.seat, &own) > 0) printf("at %.0f, %.0f\n", own.x, own.y);
    }
    return pg_close(client, 0);
}
