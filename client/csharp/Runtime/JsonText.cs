using System;
using System.Collections.Generic;
using System.Globalization;
using System.Text;

namespace Pulsegate
{
    // Reads and writes the text of a Json. .NET Standard has nothing for it without a package.
    internal sealed class JsonText
    {
        private const int DepthMax = 64;

        private readonly string text;
        private int at;

        private JsonText(string text) => this.text = text;

        public static Json Parse(string text)
        {
            var reader = new JsonText(text);
            var value = reader.Value(0);
            reader.SkipSpace();
            return reader.at == text.Length ? value : throw reader.Fault();
        }

        public static StringBuilder Write(Json json, StringBuilder text, int depth)
        {
            if (depth > DepthMax) throw new FormatException($"JSON may nest at most {DepthMax} levels deep.");
            var comma = "";
            switch (json.Value)
            {
                case List<Json> items:
                    text.Append('[');
                    foreach (var item in items)
                    {
                        Write(item, text.Append(comma), depth + 1);
                        comma = ",";
                    }
                    return text.Append(']');
                case Dictionary<string, Json> entries:
                    text.Append('{');
                    foreach (var entry in entries)
                    {
                        Write(entry.Value, Quote(entry.Key, text.Append(comma)).Append(':'), depth + 1);
                        comma = ",";
                    }
                    return text.Append('}');
                case string words: return Quote(words, text);
                case Json.Number number: return text.Append(number.Digits);
                case bool flag: return text.Append(flag ? "true" : "false");
                default: return text.Append("null");
            }
        }

        private static StringBuilder Quote(string words, StringBuilder text)
        {
            text.Append('"');
            foreach (var letter in words)
            {
                if (letter < ' ' || letter == '"' || letter == '\\') text.Append("\\u").Append(((int)letter).ToString("x4"));
                else text.Append(letter);
            }
            return text.Append('"');
        }

        private Json Value(int depth)
        {
            if (depth > DepthMax) throw Fault();
            if (Take("null")) return Json.Null;
            if (Take("true")) return true;
            if (Take("false")) return false;
            if (Take("\"")) return RestOfString();
            if (Take("["))
            {
                var items = new List<Json>();
                for (var first = true; HasMore("]", first); first = false) items.Add(Value(depth + 1));
                return new Json(items);
            }
            if (Take("{"))
            {
                var entries = Json.Object();
                for (var first = true; HasMore("}", first); first = false)
                {
                    var key = Take("\"") ? RestOfString() : throw Fault();
                    entries.With(key, Take(":") ? Value(depth + 1) : throw Fault());
                }
                return entries;
            }
            var start = at;
            while (at < text.Length && "+-.0123456789Ee".IndexOf(text[at]) >= 0) at++;
            var digits = text.Substring(start, at - start);
            return double.TryParse(digits, NumberStyles.Float, CultureInfo.InvariantCulture, out _) ? new Json(new Json.Number(digits)) : throw Fault();
        }

        private bool HasMore(string end, bool first) => !Take(end) && (first || Take(",") ? true : throw Fault());

        private string RestOfString()
        {
            var words = new StringBuilder();
            for (var letter = Next(); letter != '"'; letter = Next()) words.Append(letter == '\\' ? Escaped() : letter);
            return words.ToString();
        }

        private char Escaped()
        {
            var letter = Next();
            if (letter == 'u') return (char)ushort.Parse(new[] { Next(), Next(), Next(), Next() }, NumberStyles.AllowHexSpecifier);
            var index = "\"\\/bfnrt".IndexOf(letter);
            return index >= 0 ? "\"\\/\b\f\n\r\t"[index] : throw Fault();
        }

        private char Next() => at < text.Length ? text[at++] : throw Fault();

        private bool Take(string word)
        {
            SkipSpace();
            var isNext = string.CompareOrdinal(text, at, word, 0, word.Length) == 0;
            if (isNext) at += word.Length;
            return isNext;
        }

        private void SkipSpace()
        {
            while (at < text.Length && char.IsWhiteSpace(text[at])) at++;
        }

        private FormatException Fault() => new FormatException($"This is not JSON, at character {at}.");
    }
}
