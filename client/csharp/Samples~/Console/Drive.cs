// Joins a tank battle as a guest, and for five seconds drives in a ring with the trigger held.

using System;
using System.Threading;
using Pulsegate;
using Pulsegate.Types;

using var client = new PulsegateClient(args.Length > 0 ? args[0] : "http://127.0.0.1:8080");
var tanks = new Rows<TanksTankRow>(client);
uint ticks = 0;
// Bits 0 to 2 are the direction, 8 drives and 16 fires.
client.InputTick += () => client.SendControls(ticks++ / 20 % 8 | 8 | 16);
client.Ended += why => throw why;
var playing = client.Request(new Play { Mode = "tanks" });

while (ticks < 150)
{
    client.Poll();
    if (playing.IsFaulted) throw playing.Exception;
    if (tanks.TryGet(client.Seat, out var own)) Console.WriteLine($"at {own.X}, {own.Y} among {tanks.Count} tanks");
    Thread.Sleep(16);
}
