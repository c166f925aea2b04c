using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using static Pulsegate.Native;

namespace Pulsegate
{
    // How a struct lies in the memory that the library reads and fills. It is made once for a type, and never freed.
    internal static unsafe class Shape<T> where T : struct, IFields
    {
        // A row's id comes before its fields.
        public const int FirstOffset = 8;

        private static PgShape* shape;

        public static PgShape* Get() => shape != null ? shape : shape = Describe();

        private static PgShape* Describe()
        {
            var (value, described) = (default(T), new List<(string Name, uint Kind, int Offset, int Size)>());
            var walk = new Fields { Described = described, Offset = FirstOffset };
            value.Bind(ref walk);
            var fields = (PgField*)Marshal.AllocHGlobal(sizeof(PgField) * described.Count);
            for (var index = 0; index < described.Count; index++)
            {
                var (name, kind, offset, size) = described[index];
                fields[index] = new PgField { name = Keep(name), kind = kind, offset = (uint)offset, size = (uint)size };
            }
            var made = (PgShape*)Marshal.AllocHGlobal(sizeof(PgShape));
            *made = new PgShape { name = Keep((value as IRow)?.Kind), fields = fields, field_count = (uint)described.Count, size = (uint)walk.Offset };
            return made;
        }

        private static byte* Keep(string text)
        {
            var bytes = Interop.Utf8(text);
            if (bytes == null) return null;
            var kept = Marshal.AllocHGlobal(bytes.Length);
            Marshal.Copy(bytes, 0, kept, bytes.Length);
            return (byte*)kept;
        }
    }

    // Structs that the library fills. It grows to the most that it has held, and allocates nothing else.
    internal sealed unsafe class Buffer<T> where T : struct, IFields
    {
        public readonly PgShape* Shape = Shape<T>.Get();
        public T[] Items = Array.Empty<T>();
        public ulong[] Words = Array.Empty<ulong>();
        public int Count;

        // False if there was too little room, which there now is.
        public bool Take(int count)
        {
            if (count > Items.Length)
            {
                Array.Resize(ref Items, 2 * count);
                Words = new ulong[Items.Length * (Shape->size / sizeof(ulong))];
                return false;
            }
            fixed (ulong* words = Words)
            {
                for (var index = 0; index < count; index++)
                {
                    var walk = new Fields { Data = (byte*)words + index * Shape->size, Offset = Shape<T>.FirstOffset };
                    Items[index].Bind(ref walk);
                }
            }
            Count = count;
            return true;
        }
    }
}
