using System;

namespace Pulsegate
{
    /// <summary>Why a request was refused, or why a session has ended. Its message is a sentence for the player.</summary>
    public sealed class RefusedException : Exception
    {
        internal RefusedException(string code, string reason) : base(reason) => Code = code;

        /// <summary>For programs, such as <c>not_enough</c>. After <c>outcome_unknown</c> the request may have been carried out.</summary>
        public string Code { get; }
    }
}
