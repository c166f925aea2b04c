// A player's whole way through the arena template. `engines.py` reads what it prints, and pays it or kills the server.

using System;
using System.Collections.Generic;
using System.Numerics;
using System.Threading;
using System.Threading.Tasks;
using Pulsegate;
using Pulsegate.Types;

internal sealed class Journey
{
    private const float FrameSeconds = 0.016f;

    private readonly PulsegateClient client;
    private readonly Rows<ArenaBodyRow> bodies, shown;
    private readonly Rows<ArenaScoreRow> scores;
    private readonly Rows<ArenaBagRow> bags;
    private readonly Inputs<ArenaPad> pads;
    private readonly Prediction<Vector2, ArenaPad> prediction;
    private readonly int thread = Environment.CurrentManagedThreadId;
    private Func<bool> awaited;
    private TaskCompletionSource<bool> wait;
    private int inputs, letters;

    private Journey(string url, ClientOptions options)
    {
        client = new PulsegateClient(url, options);
        (bodies, shown) = (new Rows<ArenaBodyRow>(client), new Rows<ArenaBodyRow>(client, When.Interpolated));
        (scores, bags, pads) = (new Rows<ArenaScoreRow>(client), new Rows<ArenaBagRow>(client), new Inputs<ArenaPad>(client));
        prediction = new Prediction<Vector2, ArenaPad>(pads, (at, pad) => at + pad.Stick / 4, at => new Vector3(at, 0), 4);
        client.Ended += why => throw why;
        client.InputTick += () =>
        {
            var aim = ++inputs / 15f;
            Check.That(pads.Send(new ArenaPad { Stick = new Vector2(MathF.Cos(aim), MathF.Sin(aim)), Aim = aim }), "a tick takes input");
        };
    }

    public static void Run(string url)
    {
        var first = new Journey(url, new ClientOptions { SignIn = SignIn.Register, Name = "Zoë", Password = "a long password", LossPercent = 10 });
        first.Play(first.BuyQueuePlayAndResume());
        var (token, area, seat) = (first.client.Token, first.client.Area, first.client.Seat);
        first.client.Close(keepSeat: true);

        var second = new Journey(url, new ClientOptions { SignIn = SignIn.Resume, Token = token, WebSocket = true });
        second.Play(second.Move());
        Check.Equal((area, seat), (second.client.Area, second.client.Seat));
        second.Play(Check.Refused("wrong_credentials", second.client.AccountCall("delete", Json.Object().With("password", "another"))));
        second.client.Dispose();
    }

    private struct AnotherModesBag : IModeRow
    {
        public uint Id { get; set; }
        public string Mode => "another";
        public string Kind => "bag";
        public void Bind(ref Fields fields) { }
    }

    private async Task BuyQueuePlayAndResume()
    {
        var (scrap, kits, queue) = (0ul, new List<string>(), "");
        client.OnWelcome(welcome => queue = welcome.Modes.Find(mode => mode.Name == "arena").Queues[0].Name);
        client.OnWallet(state => scrap = state.Wallet["scrap"]);
        client.OnLockerRecord(locker => kits = locker.Kits);
        client.OnActivity(activity =>
        {
            if (activity is ActivitySelecting { Stage: Stage.Loading }) client.Request(new Loaded());
        });

        var medic = (await client.Request(new ArenaListKits())).Find(kit => kit.Name == "Medic");
        await Check.Refused("not_enough", client.Request(new ArenaBuyKit { Kit = medic.Name }));
        Check.Equal(thread, Environment.CurrentManagedThreadId);
        var unreadable = client.Request<int>(1, "get_wallet", false, null, _ => throw new FormatException());
        await Until(() => unreadable.Exception?.InnerException is FormatException);
        Console.WriteLine($"pay {client.Account}");
        await Until(() => scrap == 100);
        await client.Request(new ArenaBuyKit { Kit = medic.Name });
        await Until(() => scrap == 100 - medic.Price && kits.Contains(medic.Name));
        await client.ChooseArena(new ArenaChoice { Kit = medic.Name });

        await client.Request(new JoinQueue { Mode = "arena", Queue = queue, Practice = true });
        await Until(() => bags.Count == 1 && scores.TryGet(client.Seat, out var own) && own.Name == "Zoë");
        Check.Equal(string.Join(" ", medic.Items), string.Join(" ", bags[0].Items));
        Check.Equal(0, new Rows<AnotherModesBag>(client).Count);
        Check.Equal(7.5f, client.GetArenaBriefing().Rules.Speed);
        await Move();
        await SteadyFramesAllocateNothing();

        var (area, seat, resumes) = (client.Area, client.Seat, client.Resumes);
        Console.WriteLine("kill");
        await Until(() => !client.IsOnline);
        Check.Equal(0, bodies.Count);
        Check.Equal(medic.Name, string.Join(" ", (await client.GetLockerRecord()).Kits));
        Check.Equal(100ul - medic.Price, (await client.Request(new GetWallet())).Wallet["scrap"]);
        await Move();
        Check.Equal((area, seat, true, 0u), (client.Area, client.Seat, client.Resumes > resumes, client.ViewMismatches));
    }

    // Nothing but its own inputs turns a fighter, and they go round.
    private async Task Move()
    {
        await Until(() => bodies.TryGet(client.Seat, out _));
        bodies.TryGet(client.Seat, out var start);
        await Until(() => shown.TryGet(client.Seat, out var own) && Vector2.Distance(own.At, start.At) > 1 && Math.Abs(own.Turn - start.Turn) > 1);
    }

    // An event allocates, and so does a buffer that grows. So this waits for two seconds without either.
    private async Task SteadyFramesAllocateNothing()
    {
        var start = GC.GetAllocatedBytesForCurrentThread();
        GC.KeepAlive(new byte[1]);
        Check.That(GC.GetAllocatedBytesForCurrentThread() > start, "this runtime counts even a small allocation");
        var (tick, sent, read) = (0u, 0, 0);
        await Until(() =>
        {
            var allocated = GC.GetAllocatedBytesForCurrentThread();
            if (allocated != start) (start, tick, sent, read) = (allocated, client.Tick, inputs, letters);
            return client.Tick > tick + 60 && inputs > sent + 30 && letters > read;
        });
    }

    private Task Until(Func<bool> condition)
    {
        (awaited, wait) = (condition, new TaskCompletionSource<bool>());
        return wait.Task;
    }

    private void Play(Task script)
    {
        while (!script.IsCompleted)
        {
            client.Poll();
            foreach (ref readonly var body in shown)
                if (scores.TryGet(body.Id, out var score)) letters += score.Name.Length + bags.Count;
            if (bodies.TryGet(client.Seat, out var own)) prediction.Update(own.At, FrameSeconds);
            if (wait?.Task.IsCompleted == false && awaited()) wait.SetResult(true);
            Thread.Sleep(TimeSpan.FromSeconds(FrameSeconds));
        }
        script.GetAwaiter().GetResult();
    }
}
