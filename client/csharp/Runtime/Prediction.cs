using System;
using System.Numerics;

namespace Pulsegate
{
    /// <summary>Client-side prediction with reconciliation: runs the player's own unit ahead, through the unconfirmed inputs.</summary>
    public sealed class Prediction<TState, TInput> where TInput : struct, IInput
    {
        // The time in which a correction fades to about a third.
        private const float FadeSeconds = 0.11f;

        private readonly Inputs<TInput> inputs;
        private readonly Func<TState, TInput, TState> step;
        private readonly Func<TState, Vector3> place;
        private readonly float jump;
        // The places before and after the input of this number, and how far the drawing has come between them.
        private Vector3 from, to;
        private uint stay, number;
        private float share;
        private Vector3 correction;

        /// <summary>Make it once.</summary>
        /// <param name="inputs">What the inputs are sent through.</param>
        /// <param name="step">One tick of the server's own rule. It must not change the state that it is given.</param>
        /// <param name="place">Where a state is.</param>
        /// <param name="jump">A correction of this length or more, such as a respawn, is shown at once. A shorter one fades.</param>
        public Prediction(Inputs<TInput> inputs, Func<TState, TInput, TState> step, Func<TState, Vector3> place, float jump) =>
            (this.inputs, this.step, this.place, this.jump) = (inputs, step, place, jump);

        /// <summary>After the newest input.</summary>
        public TState State { get; private set; }

        /// <summary>Where to draw the unit: it moves evenly between ticks, and hides corrections.</summary>
        public Vector3 Place => Vector3.Lerp(from, to, share) + correction;

        /// <summary>Call it after each poll, with the unit as of the newest snapshot and the frame's length.</summary>
        public void Update(TState confirmed, float seconds)
        {
            var client = inputs.Client;
            share = Math.Min(1, share + seconds * client.TickRate);
            correction *= MathF.Exp(-seconds / FadeSeconds);
            var reached = client.State.last_input;
            State = confirmed;
            if (stay != client.Stay || number < reached)
                (stay, number, from, to, correction) = (client.Stay, reached, place(State), place(State), Vector3.Zero);
            Follow(reached);
            foreach (var input in inputs.Pending())
            {
                State = step(State, input);
                Follow(++reached);
            }
        }

        private void Follow(uint reached)
        {
            if (reached > number)
            {
                // From where it is drawn, since frames and ticks do not end together.
                (number, from, to, share) = (reached, Vector3.Lerp(from, to, share), place(State), 0);
            }
            else if (reached == number)
            {
                var shift = place(State) - to;
                (from, to) = (from + shift, to + shift);
                correction = shift.Length() < jump ? correction - shift : Vector3.Zero;
            }
        }
    }
}
