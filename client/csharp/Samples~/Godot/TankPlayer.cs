using Godot;
using Pulsegate;
using Pulsegate.Types;

// Joins a tank battle, and moves its node with the player's tank. Steer it in the Inspector, or from your input code.
public partial class TankPlayer : Node2D
{
    [Export] public string Url = "http://127.0.0.1:8080";
    [Export] public int Direction = 2;
    [Export] public bool Drives = true;
    [Export] public bool Fires;

    private PulsegateClient client;
    private Rows<TanksTankRow> before, after;

    public override async void _Ready()
    {
        client = new PulsegateClient(Url);
        (before, after) = (new Rows<TanksTankRow>(client, When.Before), new Rows<TanksTankRow>(client, When.After));
        client.InputTick += () => client.SendControls((uint)(Direction & 7 | (Drives ? 8 : 0) | (Fires ? 16 : 0)));
        client.Ended += why => GD.PushWarning(why.Message);
        await client.Request(new Play { Mode = "tanks" });
    }

    public override void _Process(double delta)
    {
        client.Poll();
        if (before.TryGet(client.Seat, out var from) && after.TryGet(client.Seat, out var to))
            Position = new Vector2(from.X, from.Y).Lerp(new Vector2(to.X, to.Y), client.Share);
    }

    public override void _ExitTree() => client?.Dispose();
}
