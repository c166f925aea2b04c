namespace Pulsegate
{
    /// <summary>How a client signs in.</summary>
    public enum SignIn : uint
    {
        /// <summary>As a new guest.</summary>
        Guest = Native.PG_GUEST,
        /// <summary>With a name and a password.</summary>
        Login = Native.PG_LOGIN,
        /// <summary>As a new account with a name and a password. With a guest's token, that guest becomes the account.</summary>
        Register = Native.PG_REGISTER,
        /// <summary>With a stored token, which takes over the account's seat.</summary>
        Resume = Native.PG_RESUME,
        /// <summary>Not at all: the client shows what it is fed. For tests and benchmarks.</summary>
        Offline = Native.PG_OFFLINE,
    }

    /// <summary>How to connect. The default is a new guest over UDP.</summary>
    public sealed class ClientOptions
    {
        /// <summary>Which of the name, the password and the token are used.</summary>
        public SignIn SignIn;
        /// <summary>The account's.</summary>
        public string Name, Password;
        /// <summary>From <see cref="PulsegateClient.Token"/>.</summary>
        public string Token;
        /// <summary>The SHA-256 of a self-signed certificate, in hex.</summary>
        public string Fingerprint;
        /// <summary>Uses TCP, for networks that block UDP.</summary>
        public bool WebSocket;
        /// <summary>Simulates the loss of this many packets in a hundred, in each direction.</summary>
        public uint LossPercent;
        /// <summary>Simulates this much more of a round trip, up to 10,000.</summary>
        public uint DelayMs;
    }
}
