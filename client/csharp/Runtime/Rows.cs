using System;

namespace Pulsegate
{
    /// <summary>The moment that rows are read at.</summary>
    public enum When : uint
    {
        /// <summary>The newest snapshot, which prediction starts from.</summary>
        Newest = Native.PG_NEWEST,
        /// <summary>The playhead: <see cref="Before"/>, with every float on its way to <see cref="After"/>. Angles turn the short way.</summary>
        Interpolated = Native.PG_INTERPOLATED,
        /// <summary>The newest snapshot that the playhead has reached.</summary>
        Before = Native.PG_BEFORE,
        /// <summary>The snapshot that the playhead is heading for.</summary>
        After = Native.PG_AFTER,
    }

    /// <summary>The rows of one kind that are in view, by ascending id. Make it once: it follows the client from room to room.</summary>
    public sealed unsafe class Rows<T> where T : struct, IRow
    {
        private readonly PulsegateClient client;
        private readonly When when;
        private readonly Buffer<T> buffer = new Buffer<T>();
        private readonly string mode = (default(T) as IModeRow)?.Mode;
        private long version;

        /// <summary>It reads the rows when they are asked for and may have changed.</summary>
        public Rows(PulsegateClient client, When when = When.Newest) => (this.client, this.when) = (client, when);

        /// <summary>How many there are. Outside a room, none.</summary>
        public int Count
        {
            get
            {
                Refresh();
                return buffer.Count;
            }
        }

        /// <summary>A row. Its arrays are refilled after the next poll, so copy those that you keep.</summary>
        public ref readonly T this[int index] => ref (uint)index < Count ? ref buffer.Items[index] : ref OutOfRange();

        /// <summary>Finds a unit's row. Given <see cref="PulsegateClient.Seat"/>, it finds the player's own.</summary>
        public bool TryGet(uint? id, out T row)
        {
            var (low, high) = (0, id == null ? 0 : Count);
            while (low < high)
            {
                var middle = (low + high) / 2;
                row = buffer.Items[middle];
                if (row.Id == id) return true;
                (low, high) = row.Id < id ? (middle + 1, high) : (low, middle);
            }
            row = default;
            return false;
        }

        /// <summary>For <c>foreach</c>, which allocates nothing.</summary>
        public Enumerator GetEnumerator() => new Enumerator(Count, buffer.Items);

        private static ref T OutOfRange() => throw new ArgumentOutOfRangeException("index");

        private void Refresh()
        {
            if (mode != null && mode != client.Mode)
            {
                (buffer.Count, version) = (0, 0);
                return;
            }
            var present = when == When.Newest ? (long)client.State.stay << 32 | client.State.snapshots : client.Version;
            if (present == version) return;
            version = present;
            buffer.Count = 0;
            if (client.Area == 0) return;
            while (true)
            {
                fixed (ulong* words = buffer.Words)
                {
                    var count = Native.pg_rows(client.Handle, buffer.Shape, (uint)when, words, (uint)buffer.Items.Length);
                    if (!buffer.Take(Interop.Check(count))) continue;
                    for (var index = 0; index < count; index++) buffer.Items[index].Id = *(uint*)((byte*)words + index * buffer.Shape->size);
                    return;
                }
            }
        }

        /// <summary>Goes through the rows.</summary>
        public struct Enumerator
        {
            private readonly T[] rows;
            private readonly int count;
            private int index;

            internal Enumerator(int count, T[] rows) => (this.rows, this.count, index) = (rows, count, -1);

            /// <summary>The row.</summary>
            public ref readonly T Current => ref rows[index];

            /// <summary>False after the last.</summary>
            public bool MoveNext() => ++index < count;
        }
    }
}
