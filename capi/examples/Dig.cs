// Blasts a bank so that a pond runs out, walks a character into it, and draws the end in the terminal.
//
//   mcs Dig.cs ../csharp/*.cs -out:dig.exe && mono dig.exe

using System;
using Grainfall;

static class Dig
{
    static void Main()
    {
        LevelDef size = LevelDef.Default();
        size.Width = 96;
        size.Height = 48;
        using (Level level = Level.Create(size))
        using (World world = World.Create(WorldDef.Default(), level))
        {
            byte stone = world.FindMaterial("stone"), water = world.FindMaterial("water");
            world.Apply(Edit.Paint(Shape.Rect(0, 44, 96, 4), stone));
            world.Apply(Edit.Paint(Shape.Rect(60, 16, 4, 28), stone));
            world.Apply(Edit.Paint(Shape.Rect(64, 20, 32, 24), water));
            Character hero = world.CreateCharacter(CharacterDef.Default(), new Vec2(8, 37));

            Hit hit = world.CastRay(hero.GetState().Position, new Vec2(96, 37), new Filter(Kind.Static, 0));
            world.Apply(Edit.Blast(hit.Cell.X, hit.Cell.Y, 8, 255));
            hero.SetControls(new Controls { Walk = 0.1f });
            world.Step(300);

            // An engine would give these bytes to a texture.
            var rgba = new byte[size.Width * size.Height * 4];
            world.ReadPixels(world.GetState().Bounds, rgba);
            for (int y = 14; y < size.Height; y += 2)
            {
                for (int x = 0; x < size.Width; x++)
                {
                    byte alpha = rgba[(y * size.Width + x) * 4 + 3];
                    Console.Write(alpha == 0 ? ' ' : alpha < 255 ? '~' : '#');
                }
                Console.WriteLine();
            }
            CharacterState state = hero.GetState();
            Console.WriteLine($"The hero is at x = {state.Position.X:F0}, and {state.Submerged:P0} under water.");
        }
    }
}
