using System;
using System.Collections.Generic;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Text;
using static Pulsegate.Native;

namespace Pulsegate
{
    /// <summary>A struct whose members are bound to the server's fields by name.</summary>
    public interface IFields
    {
        /// <summary>Names each member, always in the same order.</summary>
        void Bind(ref Fields fields);
    }

    /// <summary>A mode's typed input. Fields that only the server has are sent as zero.</summary>
    public interface IInput : IFields
    {
    }

    /// <summary>A kind of row. Fields that the server lacks are zero, and its others are skipped.</summary>
    public interface IRow : IFields
    {
        /// <summary>As in the mode's <c>row!</c>.</summary>
        string Kind { get; }

        /// <summary>The unit's. Rows of different kinds with one id describe the same unit.</summary>
        uint Id { get; set; }
    }

    /// <summary>A row of one mode. In another mode's room there are none, even if it has a kind of the same name.</summary>
    public interface IModeRow : IRow
    {
        /// <summary>As in <see cref="PulsegateClient.Mode"/>.</summary>
        string Mode { get; }
    }

    /// <summary>Walks over a struct's members, to describe, fill or send them without reflection.</summary>
    public unsafe ref struct Fields
    {
        // While a shape is described, this is set and there is no data.
        internal List<(string Name, uint Kind, int Offset, int Size)> Described;
        internal byte* Data;
        internal bool Sends;
        internal int Offset;

        /// <summary>A bool, an integer, a float, or a Vector2 or Vector3 of System.Numerics. Any number can be read as a float.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void Value<T>(string name, ref T value) where T : unmanaged
        {
            if (Described != null) Describe(name, KindOf<T>(), sizeof(T));
            else if (Sends) *(T*)Next(sizeof(T)) = value;
            else value = *(T*)Next(sizeof(T));
        }

        /// <summary>A row's list of such values, padded with zeros. The array is made once and then refilled.</summary>
        public void List<T>(string name, ref T[] values, int capacity) where T : unmanaged
        {
            if (Described != null) Describe(name, KindOf<T>(), sizeof(T) * capacity);
            else new ReadOnlySpan<T>(Next(sizeof(T) * capacity), capacity).CopyTo(values ??= new T[capacity]);
        }

        /// <summary>A row's text of up to this many code points. A string is made only when it differs.</summary>
        public void Text(string name, ref string value, int capacity)
        {
            var size = 4 * capacity + 1;
            if (Described != null)
            {
                Describe(name, PG_TEXT, size);
                return;
            }
            var bytes = Next(size);
            var length = Interop.Length(bytes);
            var letters = stackalloc char[length + 1];
            var text = new ReadOnlySpan<char>(letters, Encoding.UTF8.GetChars(bytes, length, letters, length + 1));
            if (value == null || !text.SequenceEqual(value.AsSpan())) value = text.ToString();
        }

        private static uint KindOf<T>() => default(T) switch
        {
            bool => PG_BOOL, sbyte => PG_I8, byte => PG_U8, short => PG_I16, ushort => PG_U16, int => PG_I32, uint => PG_U32,
            long => PG_I64, ulong => PG_U64, float => PG_F32, Vector2 => PG_VEC2, Vector3 => PG_VEC3,
            _ => throw new ArgumentException("A field is a bool, an integer, a float, or a Vector2 or Vector3 of System.Numerics."),
        };

        private void Describe(string name, uint kind, int size)
        {
            Described.Add((name, kind, Offset, size));
            Next(size);
        }

        // Every member begins at a multiple of eight bytes, which suits any type on any processor.
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private byte* Next(int size)
        {
            var start = Data + Offset;
            Offset += (size + 7) & ~7;
            return start;
        }
    }
}
