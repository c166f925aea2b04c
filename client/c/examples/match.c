// Plays a round of tanks to its end, chasing the nearest enemy. It is C and C++: match URL [MAP [ws]]

#include <pulsegate.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MATCH_MODULE = 2, DRIVE = 8, FIRE = 16, TANKS_MAX = 64 };

typedef struct { uint32_t id; int32_t x, y; uint32_t hp; } Tank;
typedef struct { uint32_t id; uint8_t number; char name[97]; uint32_t kills; } Crew;
typedef struct { uint32_t id; uint32_t scores[2]; } Round;

static const PgField TANK_FIELDS[] = {PG_FIELD(Tank, x, PG_I32), PG_FIELD(Tank, y, PG_I32), PG_FIELD(Tank, hp, PG_U32)};
static const PgField CREW_FIELDS[] = {
    PG_FIELD(Crew, number, PG_U8), PG_FIELD(Crew, name, PG_TEXT), PG_FIELD(Crew, kills, PG_U32)};
static const PgField ROUND_FIELDS[] = {PG_FIELD(Round, scores, PG_U32)};
static const PgShape TANK = PG_SHAPE("tank", Tank, TANK_FIELDS);
static const PgShape CREW = PG_SHAPE("crew", Crew, CREW_FIELDS);
static const PgShape ROUND = PG_SHAPE("round", Round, ROUND_FIELDS);

static void fail(const char *why) {
    fprintf(stderr, "%s\n", why);
    exit(1);
}

static int32_t check(int32_t result) {
    if (result < 0) fail(pg_last_error());
    return result;
}

// 0 is up, then clockwise in eighths.
static uint32_t direction(int32_t dx, int32_t dy) {
    static const uint32_t BY_SIGNS[3][3] = {{7, 0, 1}, {6, 0, 2}, {5, 4, 3}};
    return BY_SIGNS[1 + (dy > 20) - (dy < -20)][1 + (dx > 20) - (dx < -20)];
}

static uint32_t chase(uint64_t client, const Crew *own_crew) {
    Tank own, tanks[TANKS_MAX];
    if (!check(pg_row(client, &TANK, PG_NEWEST, own_crew->id, &own))) return 0;
    int32_t count = check(pg_rows(client, &TANK, PG_NEWEST, tanks, TANKS_MAX)), nearest = INT32_MAX;
    uint32_t controls = 0;
    for (int32_t index = 0; index < count && index < TANKS_MAX; index++) {
        Crew crew;
        int32_t dx = tanks[index].x - own.x, dy = tanks[index].y - own.y;
        if (!check(pg_row(client, &CREW, PG_NEWEST, tanks[index].id, &crew))) continue;
        // Odd numbers are one team, and even ones the other.
        if (crew.number % 2 == own_crew->number % 2 || tanks[index].hp == 0 || abs(dx) + abs(dy) >= nearest) continue;
        nearest = abs(dx) + abs(dy);
        controls = direction(dx, dy) | DRIVE | FIRE;
    }
    return controls;
}

int main(int argc, char **argv) {
    static PgOptions options;
    static Crew crew;
    static Round round;
    uint64_t client;
    uint32_t stay = 0;
    char play[200];
    if (argc < 2) fail("give the address that the server printed");
    options.url = argv[1];
    options.transport = argc > 3 && strcmp(argv[3], "ws") == 0 ? PG_WEBSOCKET : PG_UDP;
    check(pg_connect(&options, &client));
    snprintf(play, sizeof play, "{\"mode\": \"tanks\", \"map\": \"%s\"}", argc > 2 ? argv[2] : "open");
    check(pg_request(client, MATCH_MODULE, 0, "play", play));

    for (;; usleep(10000)) {
        PgEvent event;
        while (check(pg_poll(client, &event))) {
            if (event.kind == PG_REFUSED || event.kind == PG_ENDED) fail(event.reason);
            if (event.kind == PG_EVENT && event.module == MATCH_MODULE && strcmp(event.name, "left") == 0) {
                printf("%u to %u, with %u kills by %s: %s\n", round.scores[0], round.scores[1], crew.kills, crew.name, event.json);
                return pg_close(client, 0);
            }
            if (event.kind != PG_TICK) continue;
            PgState state;
            check(pg_get_state(client, &state));
            check(pg_row(client, &CREW, PG_NEWEST, state.seat, &crew));
            check(pg_row(client, &ROUND, PG_NEWEST, 0, &round));
            check(pg_send_controls(client, chase(client, &crew)));
            // A stay begins on entering, and again after a resume or when the room has moved to another node.
            if (state.stay != stay) printf("in room %u as unit %u\n", state.area, state.seat);
            fflush(stdout);
            stay = state.stay;
        }
    }
}
