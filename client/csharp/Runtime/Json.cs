using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text;

namespace Pulsegate
{
    /// <summary>A JSON value. What is missing or of another type reads as zero or empty, so a message may gain and lose fields.</summary>
    public sealed class Json
    {
        /// <summary>JSON's null, which is also what a missing key or index gives.</summary>
        public static readonly Json Null = new Json(null);

        // A bool, a Number, a string, a List<Json>, a Dictionary<string, Json> or null.
        internal readonly object Value;

        internal Json(object value) => Value = value;

        /// <summary>Whether it is null or missing.</summary>
        public bool IsNull => Value == null;

        /// <summary>An array's items.</summary>
        public IReadOnlyList<Json> Items => Value as IReadOnlyList<Json> ?? System.Array.Empty<Json>();

        /// <summary>An object's keys and values.</summary>
        public IReadOnlyDictionary<string, Json> Entries => Value as Dictionary<string, Json> ?? new Dictionary<string, Json>();

        /// <summary>An object's value.</summary>
        public Json this[string key] => Value is Dictionary<string, Json> entries && entries.TryGetValue(key, out var value) ? value : Null;

        /// <summary>An array's item.</summary>
        public Json this[int index] => index >= 0 && index < Items.Count ? Items[index] : Null;

        /// <summary>Whether it is true.</summary>
        public bool AsBool => Value is bool flag && flag;

        /// <summary>A string's text.</summary>
        public string AsString => Value as string ?? "";

        /// <summary>A number, exactly if it is whole.</summary>
        public long AsLong => long.TryParse(Digits, NumberStyles.Integer, CultureInfo.InvariantCulture, out var whole) ? whole : (long)AsDouble;

        /// <summary>A number, exactly if it is whole.</summary>
        public ulong AsULong => ulong.TryParse(Digits, NumberStyles.Integer, CultureInfo.InvariantCulture, out var whole) ? whole : (ulong)AsLong;

        /// <summary>A number.</summary>
        public double AsDouble => double.TryParse(Digits, NumberStyles.Float, CultureInfo.InvariantCulture, out var number) ? number : 0;

        /// <summary>The variant of an enum, which is a string, or the key of an object with its content.</summary>
        public string Variant => Value as string ?? Entries.Keys.FirstOrDefault();

        private string Digits => (Value as Number)?.Digits;

        /// <summary>A flag.</summary>
        public static implicit operator Json(bool value) => new Json(value);

        /// <summary>A string.</summary>
        public static implicit operator Json(string value) => new Json(value);

        /// <summary>A number.</summary>
        public static implicit operator Json(int value) => (long)value;

        /// <summary>A number.</summary>
        public static implicit operator Json(uint value) => (long)value;

        /// <summary>A number.</summary>
        public static implicit operator Json(long value) => new Json(new Number(value.ToString(CultureInfo.InvariantCulture)));

        /// <summary>A number.</summary>
        public static implicit operator Json(ulong value) => new Json(new Number(value.ToString(CultureInfo.InvariantCulture)));

        /// <summary>A number, or null for one that is not finite.</summary>
        public static implicit operator Json(double value) =>
            double.IsFinite(value) ? new Json(new Number(value.ToString("G17", CultureInfo.InvariantCulture))) : Null;

        /// <summary>An empty object, to fill by <see cref="With"/>.</summary>
        public static Json Object() => new Json(new Dictionary<string, Json>());

        /// <summary>An object of these entries, or null without any.</summary>
        public static Json Object<T>(Dictionary<string, T> entries, Func<T, Json> write) =>
            new Json(entries?.ToDictionary(entry => entry.Key, entry => write(entry.Value) ?? Null));

        /// <summary>An array of these items.</summary>
        public static Json Array(params Json[] items) => Array(items, item => item);

        /// <summary>An array of these items, or null without any.</summary>
        public static Json Array<T>(IEnumerable<T> items, Func<T, Json> write) => new Json(items?.Select(item => write(item) ?? Null).ToList());

        /// <summary>Reads JSON of at most 64 levels, or throws a <see cref="FormatException"/>.</summary>
        public static Json Parse(string text) => JsonText.Parse(text);

        /// <summary>Sets a key of this object, and gives the object.</summary>
        public Json With(string key, Json value)
        {
            var entries = Value as Dictionary<string, Json> ?? throw new InvalidOperationException("Only an object has keys.");
            entries[key] = value ?? Null;
            return this;
        }

        /// <summary>Like <see cref="With"/>, but a null is left out.</summary>
        public Json WithOptional(string key, Json value) => value == null || value.IsNull ? this : With(key, value);

        /// <summary>Reads each item of an array.</summary>
        public List<T> ToList<T>(Func<Json, T> read) => Items.Select(read).ToList();

        /// <summary>Reads each value of an object.</summary>
        public Dictionary<string, T> ToDictionary<T>(Func<Json, T> read) => Entries.ToDictionary(entry => entry.Key, entry => read(entry.Value));

        /// <summary>As JSON.</summary>
        public override string ToString() => JsonText.Write(this, new StringBuilder(), 0).ToString();

        // Kept as written, since a double cannot hold every 64-bit integer.
        internal sealed class Number
        {
            public readonly string Digits;

            public Number(string digits) => Digits = digits;
        }
    }
}
