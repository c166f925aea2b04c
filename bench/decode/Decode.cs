// Times the C# package on a stream that `main.rs` has written: Decode.dll ENTERED SNAPSHOTS ROWS

using System;
using System.Diagnostics;
using System.IO;
using System.Numerics;
using Pulsegate;

// .NET optimises a method only after it has run for a while.
const int Runs = 30, MillisecondsMin = 2000;

var (entered, stream, rows) = (Json.Parse(File.ReadAllText(args[0])), File.ReadAllBytes(args[1]), int.Parse(args[2]));
using var client = new PulsegateClient(null, new ClientOptions { SignIn = SignIn.Offline });
var (bodies, fastest, total) = (new Rows<Body>(client), double.MaxValue, Stopwatch.StartNew());
for (var run = 0; run < Runs || total.ElapsedMilliseconds < MillisecondsMin; run++)
{
    var (clock, snapshots) = (Stopwatch.StartNew(), 0);
    client.Feed(entered);
    for (var at = 0; at < stream.Length; snapshots++)
    {
        var length = BitConverter.ToInt32(stream, at);
        var isTaken = client.Feed(stream.AsSpan(at + sizeof(int), length));
        at += sizeof(int) + length;
        client.Poll();
        if (!isTaken || bodies.Count != rows) throw new InvalidDataException("A snapshot has other rows.");
    }
    fastest = Math.Min(fastest, clock.Elapsed.TotalMilliseconds * 1000 / snapshots);
}
Console.WriteLine($"{rows} rows: {fastest:F2} us");

internal struct Body : IRow
{
    public Vector2 At;
    public float Turn;
    public byte Hp, Team;
    public uint FiredTick;

    public uint Id { get; set; }
    public string Kind => "body";

    public void Bind(ref Fields fields)
    {
        fields.Value("at", ref At);
        fields.Value("turn", ref Turn);
        fields.Value("hp", ref Hp);
        fields.Value("team", ref Team);
        fields.Value("fired_tick", ref FiredTick);
    }
}
