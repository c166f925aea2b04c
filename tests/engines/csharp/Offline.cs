// What the package does without a server.

using System;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Numerics;
using Pulsegate;
using Odd = Pulsegate.Odd;

internal static class Offline
{
    public static void Run(string samples)
    {
        // Its numbers have a decimal comma.
        CultureInfo.CurrentCulture = new CultureInfo("") { NumberFormat = { NumberDecimalSeparator = ",", NegativeSign = "~" } };
        JsonKeepsTextAndRefusesWhatIsBroken();
        GeneratedTypesWriteWhatSerdeWrote(Json.Parse(File.ReadAllText(samples)));
        PredictionReplaysPendingInputsAndFadesCorrections();
        MisuseThrowsAndLosesNothing();
    }

    private static void JsonKeepsTextAndRefusesWhatIsBroken()
    {
        const string text = "\"\\\n\0 é 🦀";
        Check.Equal(text, Json.Parse(((Json)text).ToString()).AsString);
        Check.Equal("🦀\t/", Json.Parse("\"\\ud83e\\udd80\\t\\/\"").AsString);
        Check.Equal("[-1.5,null,7]", Json.Array(-1.5, double.NaN, 7).ToString());
        foreach (var broken in new[] { "", "[1,]", "[1 2]", "{\"a\" 1}", "{1:1}", "\"a", "\"\\x\"", "\"\\u12\"", "nul", "1 1", new string('[', 9999) })
            Check.Throws<FormatException>(() => Json.Parse(broken));
    }

    private static void GeneratedTypesWriteWhatSerdeWrote(Json samples)
    {
        foreach (var sample in samples.Items) Check.Equal(Sorted(sample), Sorted(Odd.Messages.Write(Odd.Messages.ReadOrder(sample))));
        var order = Odd.Messages.ReadOrder(samples[0]);
        Check.Equal((ulong.MaxValue, long.MinValue, Odd.Colour.DeepRed), (order.Order_, order.Pair.Item2, order.Colours["7"].Value));
        Check.That(order.Steps[1] is Odd.StepSay { Value: "hi" } && order.Plan is Odd.PlanBusy { Until: 9 }, "variants are classes");

        var newer = Odd.Messages.ReadOrder(Json.Parse("{\"added\":1,\"colours\":{\"1\":\"teal\"},\"plan\":{\"is\":\"Away\"}}"));
        Check.That(newer.Colours["1"] == Odd.Colour.Unrecognized && newer.Plan.GetType() == typeof(Odd.Plan), "new variants are read");
    }

    private static string Sorted(Json json) =>
        json.Entries.Count > 0 ? $"{{{string.Join(",", json.Entries.OrderBy(entry => entry.Key).Select(entry => $"{entry.Key}:{Sorted(entry.Value)}"))}}}"
        : json.Items.Count > 0 ? $"[{string.Join(",", json.Items.Select(Sorted))}]" : json.ToString();

    private static void PredictionReplaysPendingInputsAndFadesCorrections()
    {
        using var client = InRoom();
        var inputs = new Inputs<OneWord>(client);
        var prediction = new Prediction<float, OneWord>(inputs, (x, input) => x + input.Controls, x => new Vector3(x, 0, 0), jump: 50);
        (float, float) After(float confirmed, float seconds)
        {
            prediction.Update(confirmed, seconds);
            return (prediction.State, MathF.Round(prediction.Place.X, 2));
        }
        foreach (var controls in new uint[] { 1, 2, 4 }) inputs.Send(new OneWord { Controls = controls });
        Check.Equal((107f, 100f), After(100, 0));
        Check.Equal((107f, 103.5f), After(100, 0.5f / client.TickRate));
        Confirm(client, tick: 2, lastInput: 1);
        Check.Equal((107f, 107f), After(101, 1));
        Confirm(client, tick: 3, lastInput: 2);
        Check.Equal((97f, 107f), After(93, 0));
        Check.Equal((97f, 97f), After(93, 2));
        Check.Equal((504f, 504f), After(500, 0));
    }

    private static void MisuseThrowsAndLosesNothing()
    {
        Check.Throws<ArgumentException>(() => new PulsegateClient(null));
        Check.Throws<ArgumentException>(() => new PulsegateClient("two\0words"));
        var (client, heard) = (InRoom(), "");
        client.On(4, "shout", "another", _ => heard += "another mode's ");
        client.On(4, "shout", "m", text => heard += text.AsString);
        var polling = client.On(4, "shout", null, _ => client.Poll());
        foreach (var text in new[] { "a", "b" }) client.Feed(Envelope(4, "shout", text));
        Check.Throws<InvalidOperationException>(client.Poll);
        polling.Dispose();
        var unanswered = client.Request(0, "ping", false, null, reply => reply);
        client.On(4, "shout", null, _ => client.Dispose());
        client.Poll();
        Check.Equal(("ab", true), (heard, unanswered.IsCanceled));
        Check.Throws<ObjectDisposedException>(client.Poll);
    }

    private static PulsegateClient InRoom()
    {
        var client = new PulsegateClient(null, new ClientOptions { SignIn = SignIn.Offline });
        var entered = "{'mode':'m','map':'m','incarnation':1,'seat':1,'last_input':0,'tick_rate':30,'layout':[],'briefing':null}";
        client.Feed(Envelope(2, "entered", Json.Parse(entered.Replace('\'', '"'))));
        Confirm(client, tick: 1, lastInput: 0);
        return client;
    }

    private static Json Envelope(int module, string command, Json message) =>
        Json.Object().With("type", module).With("area", 1).With("command", command).With("message", message);

    private static void Confirm(PulsegateClient client, byte tick, byte lastInput)
    {
        Check.That(client.Feed(new byte[] { 1, 0, tick, 0, lastInput }), "the snapshot is taken");
        client.Poll();
    }
}
