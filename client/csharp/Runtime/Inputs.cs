using System;

namespace Pulsegate
{
    /// <summary>The input of a mode whose controls are one word.</summary>
    public struct OneWord : IInput
    {
        /// <summary>Their meaning is the mode's to define.</summary>
        public uint Controls;

        void IFields.Bind(ref Fields fields) => fields.Value("controls", ref Controls);
    }

    /// <summary>Sends a mode's inputs, and gives back those that the server has yet to confirm. Make it once.</summary>
    public sealed unsafe class Inputs<T> where T : struct, IInput
    {
        private readonly Buffer<T> buffer = new Buffer<T>();

        internal readonly PulsegateClient Client;

        /// <summary>It follows the client from room to room.</summary>
        public Inputs(PulsegateClient client) => Client = client;

        /// <summary>Gives this tick's input, from <see cref="PulsegateClient.InputTick"/>. False if no room takes input now.</summary>
        public bool Send(T input)
        {
            var words = stackalloc ulong[(int)buffer.Shape->size / sizeof(ulong)];
            var walk = new Fields { Data = (byte*)words, Sends = true, Offset = Shape<T>.FirstOffset };
            input.Bind(ref walk);
            return Interop.Check(Native.pg_send_input(Client.Handle, buffer.Shape, words)) == 1;
        }

        /// <summary>Those that the newest snapshot does not include, oldest first, exactly as the server's rules will see them.</summary>
        public ArraySegment<T> Pending()
        {
            while (true)
            {
                fixed (ulong* words = buffer.Words)
                {
                    var count = Native.pg_pending_inputs(Client.Handle, buffer.Shape, words, (uint)buffer.Items.Length);
                    if (buffer.Take(Interop.Check(count))) return new ArraySegment<T>(buffer.Items, 0, count);
                }
            }
        }
    }
}
