// Runs the Unity or the Godot sample without its engine, on stand-ins for the few things that it uses.

using System;
using System.Reflection;
using System.Threading;

var player = new TankPlayer { Url = args[0] };
void Call(string name, params object[] arguments) =>
    typeof(TankPlayer).GetMethod(name, BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic)?.Invoke(player, arguments);

Call("Start");
Call("_Ready");
for (var frames = 0; frames < 160; Thread.Sleep(16))
{
    player.Direction = frames / 20;
    Call("Update");
    Call("_Process", 0.016);
    if (player.Shown == default) continue;
    Console.WriteLine($"at {player.Shown.X:F0}, {player.Shown.Y:F0}");
    frames++;
}
Call("OnDestroy");
Call("_ExitTree");

namespace UnityEngine
{
    public class MonoBehaviour
    {
        public readonly Transform transform = new Transform();

        public (float X, float Y) Shown => (100 * transform.position.x, -100 * transform.position.z);
    }

    public class Transform
    {
        public Vector3 position;
    }

    public struct Vector3
    {
        public float x, y, z;

        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);

        public static Vector3 Lerp(Vector3 a, Vector3 b, float t) => new Vector3(a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t, a.z + (b.z - a.z) * t);
    }

    public class RangeAttribute : Attribute
    {
        public RangeAttribute(float min, float max) { }
    }

    public static class Debug
    {
        public static void LogWarning(object message) => throw new Exception(message.ToString());
    }
}

namespace Godot
{
    public abstract class Node2D
    {
        public Vector2 Position { get; set; }

        public (float X, float Y) Shown => (Position.X, Position.Y);

        public abstract void _Ready();
        public abstract void _Process(double delta);
        public abstract void _ExitTree();
    }

    public struct Vector2
    {
        public float X, Y;

        public Vector2(float x, float y) => (X, Y) = (x, y);

        public Vector2 Lerp(Vector2 to, float weight) => new Vector2(X + (to.X - X) * weight, Y + (to.Y - Y) * weight);
    }

    public class ExportAttribute : Attribute { }

    public static class GD
    {
        public static void PushWarning(string message) => throw new Exception(message);
    }
}
