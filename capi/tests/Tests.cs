// tests.exe FILE TICKS HASH: the bindings carry each kind of value both ways, and reach the command's hash.

using System;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;
using Grainfall;

static class Tests
{
    static void Check(bool claim, [CallerLineNumber] int line = 0)
    {
        if (!claim) throw new Exception($"the check on line {line} failed");
    }

    static void Fails(Status status, string words, Action call, [CallerLineNumber] int line = 0)
    {
        GrainfallException thrown = null;
        try { call(); } catch (GrainfallException error) { thrown = error; }
        Check(thrown?.Status == status && thrown.Message.Contains(words), line);
    }

    static World Floored()
    {
        LevelDef size = LevelDef.Default();
        size.Width = size.Height = 64;
        WorldDef def = WorldDef.Default();
        def.EnableEvents = true;
        using (Level level = Level.Create(size))
        {
            World world = World.Create(def, level);
            world.Apply(Edit.Paint(Shape.Rect(0, 56, 64, 8), world.FindMaterial("stone")));
            return world;
        }
    }

    static ulong Hash(World world)
    {
        using (Level level = world.Snapshot()) return level.GetHash();
    }

    static void EveryImportIsThereAndEveryStructIsBlittable()
    {
        var types = typeof(World).Assembly.GetTypes();
        Marshal.PrelinkAll(types.Single(type => type.Name == "Native"));
        var structs = types.Where(type => type.IsValueType && !type.IsEnum).ToArray();
        Check(structs.Length > 25);
        // Only a blittable value can be pinned.
        foreach (Type type in structs) GCHandle.Alloc(Activator.CreateInstance(type), GCHandleType.Pinned).Free();
    }

    static void ASceneAndItsSaveHaveTheHash(string path, int ticks, string hash)
    {
        using (Level level = Level.Load(path))
        using (World world = World.Create(WorldDef.Default(), level))
        using (Loader loader = Loader.Create())
        {
            world.Step(ticks);
            Check(Hash(world).ToString("x16") == hash && world.GetState().Tick == (ulong)ticks);
            using (Level end = world.Snapshot()) loader.AddFile("små.grain", end.Encode());
            using (Level end = loader.Load("små.grain")) Check(end.GetHash() == Hash(world) && end.GetWarnings() == "");
        }
    }

    static void CellsAreEditedQueriedAndDrawn()
    {
        using (World world = Floored())
        {
            byte wood = world.FindMaterial("wood");
            Check(world.GetMaterialName(wood) == "wood" && world.GetMaterialInfo(wood).Flammable);
            world.Stamp(new CellRect(1, 0, 1, 1), new[] { wood }, new[] { new Rgba(1, 2, 3, 255) });
            var rgba = new byte[8];
            world.ReadPixels(new CellRect(0, 0, 2, 1), rgba);
            Check(rgba.SequenceEqual(new byte[] { 0, 0, 0, 0, 1, 2, 3, 255 }));
            Check(world.TakeChangedRects().Single().Width == 64 && world.TakeChangedRects().Length == 0);

            Hit hit = world.CastRay(new Vec2(30.5, 6), new Vec2(30.5, 60), new Filter(Kind.Static | Kind.Sand, 0));
            Check(hit.Found && hit.Distance == 50 && hit.Body.IsNull && world.GetCell(30, 56).Known);
            Check(world.GetTriangles(world.UpdateOutlines().Single()).Max(point => point.Y) == 64);

            Edit blast = Edit.Blast(30, 58, 4, 255);
            blast.Tag = ulong.MaxValue;
            world.Apply(blast);
            world.Step(80);
            Report report = world.TakeReports().First();
            Check(report.Tag == ulong.MaxValue && !report.Written && report.Amount.Mass > 20);
            Check(world.TakeBlastEvents().Single().Radius == 4);

            Edit throwing = Edit.Paint(Shape.Circle(50, 30, 2), world.FindMaterial("sand"));
            throwing.Velocity = new Vec2(0, 5);
            world.Apply(throwing);
            world.Step(10);
            Check(world.TakeCellEvents().Any(one => one.Kind == CellEventKind.Landed && one.Tick > 80));
        }
    }

    static void ACharacterRidesABody()
    {
        using (World world = Floored())
        {
            BodyDef def = BodyDef.Default();
            def.Position = new Vec2(10, 20);
            Body crate = world.CreateBody(def, Enumerable.Repeat(world.FindMaterial("wood"), 256).ToArray(), null);
            Character hero = world.CreateCharacter(CharacterDef.Default(), new Vec2(18, 10));
            world.Step(60);
            Check(hero.GetState().Riding.Equals(crate) && crate.GetState().CellCount == 256);
            Check(hero.GetContacts().Single().Hottest == 20);
            Check(world.TakeBodyEvents().Any(one => one.Kind == BodyEventKind.Impact && one.Speed > 1));
            hero.SetControls(new Controls { Up = true });
            world.Step(5);
            Check(hero.GetState().Velocity.Y < 0);
            crate.Destroy();
            Fails(Status.BadHandle, "no body", () => crate.SetMotion(Drive.Pinned, new Vec2(), 0));
        }
    }

    static void AClientHearsItsHost()
    {
        using (World host = Floored(), client = Floored())
        {
            host.Host();
            client.Join();
            host.Apply(Edit.Paint(Shape.Circle(30, 20, 5), host.FindMaterial("water")));
            for (int tick = 0; tick < 20; tick++)
            {
                for (byte[] packet; (packet = client.NextPacket(out _)).Length > 0;) host.Receive(3, packet);
                if (tick == 10) host.Send(3, Encoding.UTF8.GetBytes("hello"));
                host.Step(1);
                for (byte[] packet; (packet = host.NextPacket(out _)).Length > 0;) client.Receive(0, packet);
                client.Step(1);
            }
            client.Step(10);
            Check(Hash(client) == Hash(host));
            Check(client.NextNetEvent(out NetEvent news).Length == 0 && news.Kind == NetEventKind.Loaded);
            Check(Encoding.UTF8.GetString(client.NextNetEvent(out news)) == "hello" && news.Player == 3);
        }
    }

    static void MistakesAreExceptions()
    {
        World world = Floored();
        Fails(Status.InvalidArgument, "snö", () => world.FindMaterial("snö"));
        Fails(Status.InvalidArgument, "null", () => world.FindMaterial(null));
        Fails(Status.InvalidArgument, "zero", () => world.FindMaterial("sand\0"));
        Fails(Status.InvalidArgument, "room for 3", () => world.ReadPixels(new CellRect(0, 0, 1, 1), new byte[3]));
        Fails(Status.InvalidArgument, "gfMakePaint", () => world.Apply(new Edit()));
        Fails(Status.File, "missing.toml", () => Level.Load("missing.toml"));
        world.Dispose();
        world.Dispose();
        Fails(Status.BadHandle, "destroyed", () => world.Step(1));
        Fails(Status.BadHandle, "null", () => default(World).Step(1));
    }

    static void Main(string[] arguments)
    {
        EveryImportIsThereAndEveryStructIsBlittable();
        ASceneAndItsSaveHaveTheHash(arguments[0], int.Parse(arguments[1]), arguments[2]);
        CellsAreEditedQueriedAndDrawn();
        ACharacterRidesABody();
        AClientHearsItsHost();
        MistakesAreExceptions();
        Console.WriteLine("the C# tests passed");
    }
}
