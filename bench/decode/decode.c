// Times the C library on a stream that `main.rs` has written: decode ENTERED SNAPSHOTS ROWS

#include <assert.h>
#include <pulsegate.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { RUNS = 30, ROWS_MAX = 1000, FILE_BYTES_MAX = 1 << 24 };

typedef struct { uint32_t id; float at[2], turn; uint8_t hp, team; uint32_t fired_tick; } Body;
static const PgField FIELDS[] = {
    PG_FIELD(Body, at, PG_VEC2), PG_FIELD(Body, turn, PG_F32),       PG_FIELD(Body, hp, PG_U8),
    PG_FIELD(Body, team, PG_U8), PG_FIELD(Body, fired_tick, PG_U32),
};
static const PgShape BODY = PG_SHAPE("body", Body, FIELDS);

static size_t read_file(const char *path, char *bytes) {
    FILE *file = fopen(path, "rb");
    assert(file);
    size_t size = fread(bytes, 1, FILE_BYTES_MAX - 1, file);
    fclose(file);
    return size;
}

static double now_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

int main(int argc, char **argv) {
    static char entered[FILE_BYTES_MAX], stream[FILE_BYTES_MAX];
    static Body bodies[ROWS_MAX];
    assert(argc == 4);
    read_file(argv[1], entered);
    size_t size = read_file(argv[2], stream);
    int rows = atoi(argv[3]);
    uint64_t client;
    pg_connect(&(PgOptions){.sign_in = PG_OFFLINE}, &client);
    double fastest = 1e9;
    for (int run = 0; run < RUNS; run++) {
        double start = now_us(), snapshots = 0;
        pg_feed_envelope(client, entered);
        uint32_t length;
        for (size_t at = 0; at < size; at += sizeof length + length, snapshots++) {
            PgEvent event;
            memcpy(&length, stream + at, sizeof length);
            int32_t taken = pg_feed_snapshot(client, stream + at + sizeof length, length);
            while (pg_poll(client, &event) > 0) continue;
            if (taken != 1 || pg_rows(client, &BODY, PG_NEWEST, bodies, ROWS_MAX) != rows) return 1;
        }
        double each = (now_us() - start) / snapshots;
        if (each < fastest) fastest = each;
    }
    printf("C, %d rows: %.2f us\n", rows, fastest);
    return 0;
}
