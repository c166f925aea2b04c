using System;
using System.Threading.Tasks;
using Pulsegate;

internal static class Check
{
    // With an address it plays there, and with a file it runs what needs no server.
    private static void Main(string[] args)
    {
        if (args[0].StartsWith("http")) Journey.Run(args[0]);
        else Offline.Run(args[0]);
        Console.WriteLine("passed");
    }

    public static void That(bool holds, string claim)
    {
        if (!holds) throw new Exception($"It is not so that {claim}.");
    }

    public static void Equal<T>(T wanted, T found) => That(Equals(wanted, found), $"{found} is {wanted}");

    public static void Throws<T>(Action action) where T : Exception
    {
        try
        {
            action();
        }
        catch (T)
        {
            return;
        }
        That(false, $"it throws {typeof(T)}");
    }

    public static async Task Refused(string code, Task request)
    {
        try
        {
            await request;
        }
        catch (RefusedException refusal)
        {
            Equal(code, refusal.Code);
            return;
        }
        That(false, $"it is refused as {code}");
    }
}
