// A host and a client in one process.

#include "check.h"

enum { PLAYER = 7 };

static void carry(gfWorldId from, gfWorldId to) {
    uint64_t player;
    const uint8_t *bytes;
    for (size_t size; OK(gfWorld_NextPacket(from, &player, &bytes, &size)), size;)
        OK(gfWorld_Receive(to, PLAYER, bytes, size));
}

static void play(gfWorldId host, gfWorldId client, int ticks) {
    for (int tick = 0; tick < ticks; tick++) {
        carry(client, host);
        OK(gfWorld_Step(host, 1));
        carry(host, client);
        OK(gfWorld_Step(client, 1));
    }
}

static void expect(gfWorldId world, gfNetEventKind kind, const char *message) {
    gfNetEvent event;
    const uint8_t *bytes;
    size_t size;
    OK(gfWorld_NextNetEvent(world, &event, &bytes, &size));
    CHECK(event.kind == kind && event.player == (kind == gfNetEventKind_None ? 0 : PLAYER));
    CHECK(size == strlen(message) && (!size || !memcmp(bytes, message, size)));
}

static gfWorldId joining(gfPack pack, gfBackend backend) {
    gfLevelDef def = gfDefaultLevelDef();
    def.width = def.height = 1;
    def.pack = pack;
    gfLevelId level;
    OK(gfCreateLevel(&def, &level));
    gfWorldId client = started(level, backend);
    OK(gfWorld_Join(client));
    return client;
}

static void playTogether(gfBackend clientBackend) {
    gfWorldId host = floored(gfBackend_Cpu), client = joining(gfPack_Standard, clientBackend);
    gfCharacterDef def = gfDefaultCharacterDef();
    gfCharacterId guard, hero;
    OK(gfWorld_CreateCharacter(host, &def, (gfVec2){120, FLOOR - 7}, &guard));
    OK(gfWorld_Host(host));
    FAILS(WrongState, "already", gfWorld_Join(host));
    play(host, client, 5);
    expect(host, gfNetEventKind_Joined, "");
    expect(client, gfNetEventKind_Loaded, "");
    CHECK(stateOf(client).bounds.width == WIDTH);

    OK(gfWorld_CreatePlayerCharacter(host, PLAYER, &def, (gfVec2){10, FLOOR - 7}, &hero));
    gfCharacterId twin, own = {client, PLAYER};
    FAILS(InvalidArgument, "already", gfWorld_CreatePlayerCharacter(host, PLAYER, &def, (gfVec2){0, 0}, &twin));
    OK(gfCharacter_SetControls(own, (gfControls){.walk = 1}));
    OK(gfWorld_Send(client, 0, (const uint8_t *)"dig", 3));
    OK(gfWorld_Send(host, PLAYER, (const uint8_t *)"score", 5));
    gfEdit water = gfMakePaint(gfMakeCircle(70, 50, 6), WATER);
    apply(host, water);
    gfBodyId crate = addCrate(host, 8, 8, 95, 40);
    play(host, client, 30);
    expect(host, gfNetEventKind_Message, "dig");
    expect(client, gfNetEventKind_Message, "score");
    expect(client, gfNetEventKind_None, "");
    // A client that is only a few ticks behind does not hurry.
    OK(gfWorld_Step(client, 10));
    CHECK(hashOf(client) == hashOf(host) && countOf(client, WATER) > 30);

    gfCharacterState state;
    OK(gfCharacter_GetState(hero, &state));
    CHECK(state.position.x > 25);
    OK(gfCharacter_GetState((gfCharacterId){client, guard.number}, &state));
    CHECK(state.position.x == 120);
    gfBodyState there, here;
    OK(gfBody_GetState(crate, &there));
    OK(gfBody_GetState((gfBodyId){client, crate.number}, &here));
    CHECK(here.position.y == there.position.y && here.position.y > 60);

    FAILS(WrongState, "host", gfWorld_Apply(client, &water));
    FAILS(WrongState, "host", gfDestroyBody((gfBodyId){client, crate.number}));
    FAILS(WrongState, "host", gfCharacter_SetPosition(own, (gfVec2){0, 0}));
    FAILS(WrongState, "host", gfCharacter_SetControls((gfCharacterId){client, guard.number}, (gfControls){0}));
    FAILS(Network, "packet", gfWorld_Receive(host, PLAYER, (const uint8_t *)"nonsense", 8));

    OK(gfWorld_Step(host, 1));
    OK(gfWorld_RemovePlayer(host, PLAYER));
    FAILS(BadHandle, "no character", gfCharacter_GetState(hero, &state));
    FAILS(Network, "no player", gfWorld_Send(host, PLAYER, NULL, 0));
    OK(gfDestroyWorld(client));
    OK(gfDestroyWorld(host));
}

TEST(a_client_keeps_the_world_of_its_host) { playTogether(gfBackend_Cpu); }

TEST(gpu_client_keeps_the_world_of_its_host) { playTogether(gfBackend_Gpu); }

TEST(a_client_with_other_materials_is_refused) {
    gfWorldId host = floored(gfBackend_Cpu), client = joining(gfPack_Classic, gfBackend_Cpu);
    uint64_t player;
    const uint8_t *bytes;
    size_t size;
    FAILS(WrongState, "gfWorld_Host", gfWorld_NextPacket(host, &player, &bytes, &size));
    OK(gfWorld_Host(host));
    OK(gfWorld_NextPacket(client, &player, &bytes, &size));
    FAILS(InvalidArgument, "below", gfWorld_Receive(host, UINT64_MAX, bytes, size));
    FAILS(Refused, "materials", gfWorld_Receive(host, PLAYER, bytes, size));
    OK(gfWorld_NextPacket(host, &player, &bytes, &size));
    CHECK(player == PLAYER);
    FAILS(Refused, "materials", gfWorld_Receive(client, 0, bytes, size));
    OK(gfDestroyWorld(client));
    OK(gfDestroyWorld(host));
}
