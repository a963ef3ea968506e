/* Rank 0 puts and gets; rank 1 only serves. */
#include <gasnetex.h>

#include "measure.h"

static gex_TM_t team;
static char* theirs;

static void barrier(void) {
    gex_Event_Wait(gex_Coll_BarrierNB(team, 0));
}

static void exchange(size_t size, long rounds) {
    barrier();
    while (rank == 0 && rounds-- > 0) {
        gex_RMA_PutBlocking(team, 1, theirs + LARGE, out, size, 0);
        gex_RMA_GetBlocking(team, in, 1, theirs, size, 0);
    }
    barrier();
}

int main(int argc, char** argv) {
    gex_Client_t client;
    gex_EP_t endpoint;
    gex_Segment_t segment;
    MUST(gex_Client_Init(&client, &endpoint, &team, "DOCTOR", &argc, &argv, 0));
    rank = gex_TM_QueryRank(team);
    if (gex_TM_QuerySize(team) != 2)
        fail("starting as one job of two processes", gex_TM_QuerySize(team));
    gasnet_set_waitmode(GASNET_WAIT_BLOCK); /* yields the core while it waits */
    MUST(gex_Segment_Attach(&segment, team, 2 * LARGE));
    out = (char*)gex_Segment_QueryAddr(segment);
    in = out + LARGE;
    MUST(gex_Segment_QueryBound(team, 1, (void**)&theirs, NULL, NULL));

    gex_Rank_t neighbours; /* those that share memory, which bypass the conduit */
    gex_System_QueryNbrhdInfo(NULL, &neighbours, NULL);
    printf("doctor: the peer is reached by %s\n", neighbours == 2 ? "PSHM" : GASNET_CORE_NAME_STR);
    measure();
    barrier();
    gasnet_exit(0);
}
