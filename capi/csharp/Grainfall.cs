// What the generated methods in Grainfall.g.cs share.

using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Grainfall
{
    /// <summary>A call has failed.</summary>
    public sealed class GrainfallException : Exception
    {
        public Status Status { get; }

        internal GrainfallException(Status status, string message) : base(message)
        {
            Status = status;
        }
    }

    // Handles are structs, since a stale copy is only an error. Disposing of one that is gone does nothing.
    public partial struct Loader : IDisposable
    {
        public void Dispose() => Native.Dispose(Native.gfDestroyLoader(this));
    }

    public partial struct Level : IDisposable
    {
        public void Dispose() => Native.Dispose(Native.gfDestroyLevel(this));
    }

    public partial struct World : IDisposable
    {
        public bool IsNull => generation == 0;

        public void Dispose() => Native.Dispose(Native.gfDestroyWorld(this));
    }

    public partial struct Body
    {
        public bool IsNull => World.IsNull;
    }

    internal static partial class Native
    {
        private const string Library = "grainfall";

        internal static void Check(Status status)
        {
            if (status != Status.Ok) throw new GrainfallException(status, Text(gfGetLastError()));
        }

        internal static void Dispose(Status status)
        {
            if (status != Status.BadHandle) Check(status);
        }

        internal static UIntPtr Count(Array items) => (UIntPtr)(items == null ? 0 : items.Length);

        // The default marshalling of a string is not UTF-8 on Windows.
        internal static byte[] Utf8(string text)
        {
            if (text == null) return null;
            if (text.IndexOf('\0') >= 0) throw new GrainfallException(Status.InvalidArgument, "a text holds a zero");
            return Encoding.UTF8.GetBytes(text + "\0");
        }

        internal static string Text(IntPtr text)
        {
            int length = 0;
            while (Marshal.ReadByte(text, length) != 0) length++;
            return Encoding.UTF8.GetString(Copy<byte>(text, (UIntPtr)length));
        }

        internal static T[] Copy<T>(IntPtr items, UIntPtr count) where T : struct
        {
            if (count == UIntPtr.Zero) return Array.Empty<T>();
            var bytes = new byte[checked((int)count * Marshal.SizeOf<T>())];
            Marshal.Copy(items, bytes, 0, bytes.Length);
            if ((object)bytes is T[] same) return same;

            // Safe code can copy structs only by way of bytes.
            var copy = new T[(int)count];
            var pin = GCHandle.Alloc(copy, GCHandleType.Pinned);
            Marshal.Copy(bytes, 0, pin.AddrOfPinnedObject(), bytes.Length);
            pin.Free();
            return copy;
        }
    }
}
