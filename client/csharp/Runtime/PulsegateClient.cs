using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Threading.Tasks;
using static Pulsegate.Interop;
using static Pulsegate.Native;

namespace Pulsegate
{
    /// <summary>
    /// Signs in, stays connected and resumes by itself. Use it from one thread, and call <see cref="Poll"/> in every frame:
    /// all callbacks run and all tasks complete in there.
    /// </summary>
    public sealed unsafe class PulsegateClient : IDisposable
    {
        private const uint MatchModule = 2;

        private readonly Dictionary<int, Waiting> waiting = new Dictionary<int, Waiting>();
        // Replaced and never changed, so that a handler may subscribe and unsubscribe.
        private Subscription[] subscriptions = Array.Empty<Subscription>();
        private bool isPolling;

        internal ulong Handle;
        internal PgState State;
        // Grows whenever the state is read again.
        internal long Version;

        /// <summary>Begins to sign in at an address such as <c>http://127.0.0.1:8080</c>. Requests can be made at once.</summary>
        public PulsegateClient(string url, ClientOptions options = null)
        {
            if (pg_abi_version() != PG_ABI_VERSION)
                throw new InvalidOperationException($"This package needs version {PG_ABI_VERSION} of pulsegate_c, and has found {pg_abi_version()}.");
            options ??= new ClientOptions();
            fixed (byte* address = Utf8(url), fingerprint = Utf8(options.Fingerprint))
            fixed (byte* name = Utf8(options.Name), password = Utf8(options.Password), token = Utf8(options.Token))
            {
                var given = new PgOptions
                {
                    url = address, fingerprint = fingerprint, name = name, password = password, token = token,
                    sign_in = (uint)options.SignIn, transport = options.WebSocket ? PG_WEBSOCKET : PG_UDP,
                    loss_percent = options.LossPercent, delay_ms = options.DelayMs,
                };
                ulong handle;
                Check(pg_connect(&given, &handle));
                Handle = handle;
            }
            ReadState();
        }

        /// <summary>Frees a client that was not disposed. Its seat is held.</summary>
        ~PulsegateClient()
        {
            if (Handle != 0) pg_close(Handle, 1);
        }

        /// <summary>Once for each server tick while the room takes input. Send one input in it.</summary>
        public event Action InputTick;

        /// <summary>Signing in has failed, or the session is over for good.</summary>
        public event Action<RefusedException> Ended;

        /// <summary>The account's id, or 0 until it has signed in.</summary>
        public uint Account => State.account;
        /// <summary>Whether the link to the lobby is up.</summary>
        public bool IsOnline => State.online != 0;
        /// <summary>Outages that it has come back from.</summary>
        public uint Resumes => State.resumes;
        /// <summary>Snapshots that did not decode to the server's view.</summary>
        public uint ViewMismatches => State.view_mismatches;
        /// <summary>The server's ticks a second.</summary>
        public uint TickRate => State.tick_rate;
        /// <summary>The room's id. It is 0 between rooms, and while the client resumes.</summary>
        public uint Area => State.area;
        /// <summary>Changes with each <c>entered</c>, after which all that was held of the room is void.</summary>
        public uint Stay => State.stay;
        /// <summary>The id of the player's own unit. A spectator has none.</summary>
        public uint? Seat => State.seated != 0 ? State.seat : (uint?)null;
        /// <summary>Whether the room waits for its players after a restart.</summary>
        public bool IsPaused => State.paused != 0;
        /// <summary>The room tick of the newest snapshot, or 0 before the first.</summary>
        public uint Tick => State.tick;
        /// <summary>The room tick at the playhead.</summary>
        public double ShownTick => State.shown_tick;
        /// <summary>Where the playhead is, from 0 at <see cref="When.Before"/> to 1 at <see cref="When.After"/>.</summary>
        public float Share => State.share;
        /// <summary>The mode of the room that was entered last, or null.</summary>
        public string Mode { get; private set; }
        /// <summary>That room's game data.</summary>
        public Json Briefing { get; private set; } = Json.Null;

        /// <summary>The secret for <see cref="SignIn.Resume"/>. It is empty until the client has signed in.</summary>
        public string Token
        {
            get
            {
                var token = new byte[Check(pg_get_token(Handle, null, 0)) + 1];
                fixed (byte* text = token)
                {
                    Check(pg_get_token(Handle, text, (uint)token.Length));
                    return Text(text);
                }
            }
        }

        /// <summary>Receives, runs the callbacks and sends. If a callback throws, the next call goes on with the next event.</summary>
        public void Poll()
        {
            if (isPolling) throw new InvalidOperationException("Poll was called from one of its own callbacks.");
            isPolling = true;
            try
            {
                PgEvent news;
                do
                {
                    var hasNews = Check(pg_poll(Handle, &news)) == 1;
                    ReadState();
                    if (!hasNews) return;
                    Deliver(news);
                } while (Handle != 0);
            }
            finally
            {
                isPolling = false;
            }
        }

        /// <summary>Gives this tick's input in a mode whose controls are one word. False if no room takes input now.</summary>
        public bool SendControls(uint controls) => Check(pg_send_controls(Handle, controls)) == 1;

        /// <summary>
        /// Makes a request of the lobby or the present room, which is carried out at most once. A refusal is a
        /// <see cref="RefusedException"/>. <c>pulsegate schema --csharp</c> writes a typed form for each.
        /// </summary>
        public Task<T> Request<T>(uint module, string command, bool inRoom, Json message, Func<Json, T> read)
        {
            if (inRoom && Area == 0) return Task.FromException<T>(new RefusedException("not_in_room", "You are not in a room."));
            fixed (byte* name = Utf8(command), json = Utf8(message?.ToString()))
                return Await(pg_request(Handle, module, inRoom ? Area : 0, name, json), read);
        }

        /// <summary>Posts the body and the token to <c>/api/</c> and a call such as <c>logout</c>, <c>password</c> or <c>delete</c>.</summary>
        public Task<Json> AccountCall(string call, Json body = null)
        {
            fixed (byte* name = Utf8(call), json = Utf8(body?.ToString()))
                return Await(pg_account_call(Handle, name, json), reply => reply);
        }

        /// <summary>Handles an event until the result is disposed. With a mode, it does so only in that mode's rooms.</summary>
        public IDisposable On(uint module, string command, string mode, Action<Json> handler)
        {
            var added = new Subscription { Client = this, Module = module, Command = command, Mode = mode, Handler = handler };
            subscriptions = new List<Subscription>(subscriptions) { added }.ToArray();
            return added;
        }

        /// <summary>Drops the link and resumes from a new socket, for a game that knows that its network has changed.</summary>
        public void Reconnect() => Check(pg_reconnect(Handle));

        /// <summary>Gives an offline client an envelope, as if the server had sent it.</summary>
        public void Feed(Json envelope)
        {
            fixed (byte* json = Utf8(envelope.ToString())) Check(pg_feed_envelope(Handle, json));
        }

        /// <summary>Gives an offline client a snapshot. False if it was not taken.</summary>
        public bool Feed(ReadOnlySpan<byte> snapshot)
        {
            // Mono 6 cannot call the indexer of a ReadOnlySpan, or pin one, from code that was built for .NET Standard.
            fixed (byte* bytes = &MemoryMarshal.GetReference(snapshot))
                return Check(pg_feed_snapshot(Handle, bytes, (uint)snapshot.Length)) == 1;
        }

        /// <summary>Ends the session and gives up the seat.</summary>
        public void Dispose() => Close(keepSeat: false);

        /// <summary>Ends the session, and cancels the unanswered requests. A seat that is kept is held for 20 seconds.</summary>
        public void Close(bool keepSeat)
        {
            if (Handle == 0) return;
            pg_close(Handle, keepSeat ? 1u : 0u);
            (Handle, State) = (0, default);
            Version++;
            GC.SuppressFinalize(this);
            var unanswered = new List<Waiting>(waiting.Values);
            waiting.Clear();
            unanswered.ForEach(request => request.Cancel());
        }

        private void ReadState()
        {
            PgState state;
            Check(pg_get_state(Handle, &state));
            State = state;
            Version++;
        }

        private Task<T> Await<T>(int request, Func<Json, T> read)
        {
            // Without RunContinuationsAsynchronously, what awaits it goes on inside Poll.
            var source = new TaskCompletionSource<T>();
            void Reply(string text)
            {
                try { source.SetResult(read(Json.Parse(text))); }
                catch (Exception unreadable) when (!source.Task.IsCompleted) { source.SetException(unreadable); }
            }
            waiting[Check(request)] = new Waiting { Reply = Reply, Refuse = source.SetException, Cancel = source.SetCanceled };
            return source.Task;
        }

        private void Deliver(in PgEvent news)
        {
            if (news.kind == PG_TICK) InputTick?.Invoke();
            else if (news.kind == PG_EVENT) Publish(news.module, Text(news.name), Text(news.json));
            else if (news.kind == PG_ENDED) Ended?.Invoke(new RefusedException(Text(news.name), Text(news.reason)));
            else if (waiting.Remove(news.request, out var request))
            {
                if (news.kind == PG_REPLY) request.Reply(Text(news.json));
                else request.Refuse(new RefusedException(Text(news.name), Text(news.reason)));
            }
        }

        private void Publish(uint module, string command, string text)
        {
            Json message = null;
            if (module == MatchModule && command == "entered")
            {
                message = Json.Parse(text);
                (Mode, Briefing) = (message["mode"].AsString, message["briefing"]);
            }
            foreach (var each in subscriptions)
            {
                if (each.Module == module && each.Command == command && (each.Mode ?? Mode) == Mode)
                    each.Handler?.Invoke(message ??= Json.Parse(text));
            }
        }

        private struct Waiting
        {
            public Action<string> Reply;
            public Action<Exception> Refuse;
            public Action Cancel;
        }

        private sealed class Subscription : IDisposable
        {
            public PulsegateClient Client;
            public uint Module;
            public string Command, Mode;
            public Action<Json> Handler;

            public void Dispose()
            {
                Handler = null;
                Client.subscriptions = Array.FindAll(Client.subscriptions, other => other != this);
            }
        }
    }
}
