using Pulsegate;
using Pulsegate.Types;
using UnityEngine;

// Joins a tank battle, and moves its object with the player's tank. Steer it in the Inspector, or from your input code.
public class TankPlayer : MonoBehaviour
{
    public string Url = "http://127.0.0.1:8080";
    [Range(0, 7)] public int Direction = 2;
    public bool Drives = true, Fires;

    private PulsegateClient client;
    private Rows<TanksTankRow> before, after;

    private async void Start()
    {
        client = new PulsegateClient(Url);
        (before, after) = (new Rows<TanksTankRow>(client, When.Before), new Rows<TanksTankRow>(client, When.After));
        client.InputTick += () => client.SendControls((uint)(Direction & 7 | (Drives ? 8 : 0) | (Fires ? 16 : 0)));
        client.Ended += why => Debug.LogWarning(why.Message);
        await client.Request(new Play { Mode = "tanks" });
    }

    private void Update()
    {
        client.Poll();
        if (before.TryGet(client.Seat, out var from) && after.TryGet(client.Seat, out var to))
            transform.position = Vector3.Lerp(Place(from), Place(to), client.Share);
    }

    private void OnDestroy() => client?.Dispose();

    private static Vector3 Place(TanksTankRow tank) => new Vector3(tank.X / 100f, 0, -tank.Y / 100f);
}
