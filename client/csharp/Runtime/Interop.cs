using System;
using System.Text;

namespace Pulsegate
{
    // The library's strings and error codes, as C# has them.
    internal static unsafe class Interop
    {
        public static byte[] Utf8(string text)
        {
            if (text == null) return null;
            return text.IndexOf('\0') < 0 ? Encoding.UTF8.GetBytes(text + '\0') : throw new ArgumentException("A string holds a zero.");
        }

        public static int Length(byte* text)
        {
            var length = 0;
            while (text[length] != 0) length++;
            return length;
        }

        public static string Text(byte* text) => Encoding.UTF8.GetString(text, Length(text));

        public static int Check(int result) => result switch
        {
            >= 0 => result,
            Native.PG_BAD_ARGUMENT => throw new ArgumentException(Text(Native.pg_last_error())),
            Native.PG_BAD_HANDLE => throw new ObjectDisposedException(nameof(PulsegateClient)),
            _ => throw new InvalidOperationException(Text(Native.pg_last_error())),
        };
    }
}
