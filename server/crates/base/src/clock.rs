//! The time by which things expire.
//!
//! The wall clock may be wrong, at a start or at any moment after it. So every deadline is in *running time*, which
//! counts the seconds for which a state folder has been served, and which no setting of the wall clock moves. Whatever
//! is deleted goes by that alone. A term may also be [served while the server is down](Now::seconds_until), since that
//! is undone if the wall clock turns out to have been wrong.

use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

/// The seconds in a day.
pub const DAY_S: i64 = 24 * 60 * 60;
/// After a longer gap between two readings, the machine has been asleep or the process stopped.
const GAP_MAX: Duration = Duration::from_secs(60);
/// Two clocks that agree may round to different seconds.
const ROUNDING_S: i64 = 2;

/// One point in time, on both clocks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Moment {
    /// Running time: the seconds for which the state folder had been served.
    pub run_s: i64,
    /// Seconds since 1970 by the wall clock, which may have been wrong.
    pub unix_s: i64,
}

/// One reading of the clocks, in seconds, against which deadlines are set and checked.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Now {
    /// Running time.
    pub run_s: i64,
    /// What the wall clock says. For dates that people read, and never for a decision.
    pub unix_s: i64,
    /// What it would say had it not been set since the start.
    steady_unix_s: i64,
    /// It is this late at least, unless the wall clock was ahead at this start or an earlier one.
    passed_unix_s: i64,
}

impl Now {
    /// For simulations: a server that has never been down, and whose wall clock has always been right.
    pub fn at(unix_s: i64) -> Self {
        Self { run_s: unix_s, unix_s, steady_unix_s: unix_s, passed_unix_s: unix_s }
    }

    /// The end of a term that begins now. A wall clock that has gone back has no say in it.
    pub fn after(self, seconds: i64) -> Moment {
        let has_gone_back = self.unix_s + ROUNDING_S < self.passed_unix_s;
        Moment { run_s: self.run_s + seconds, unix_s: if has_gone_back { i64::MAX } else { self.unix_s + seconds } }
    }

    /// What is left of a term, with the time for which the server was down counted as served. It can grow again, so
    /// nothing may be deleted for it.
    pub fn seconds_until(self, end: Moment) -> i64 {
        (end.run_s - self.run_s).min(end.unix_s.saturating_sub(self.unix_s.min(self.steady_unix_s)))
    }

    /// When a term ends by the wall clock as it is set now.
    pub fn date_of(self, end: Moment) -> i64 {
        let date = self.unix_s + self.seconds_until(end);
        if date.abs_diff(end.unix_s) <= ROUNDING_S as u64 { end.unix_s } else { date }
    }

    /// For the next [`Clock::start`]. A wall clock that was far ahead once is not held against the right one for ever.
    pub fn to_save(self) -> Moment {
        Moment { run_s: self.run_s, unix_s: self.passed_unix_s.min(self.unix_s + DAY_S) }
    }
}

/// Is told what the system's two clocks say, so that a test can say anything.
pub struct Clock {
    saved: Moment,
    started_unix_s: i64,
    running: Duration,
    read_at: Instant,
}

impl Clock {
    /// In a new state folder nothing is saved, and running time begins at the Unix time.
    pub fn start(saved: Option<Moment>, at: Instant, unix_s: i64) -> Self {
        let saved = saved.unwrap_or(Moment { run_s: unix_s, unix_s });
        Self { saved, started_unix_s: unix_s, running: Duration::ZERO, read_at: at }
    }

    /// Advances running time to `at`, by a minute at most, and pairs it with the wall clock's `unix_s`.
    pub fn read(&mut self, at: Instant, unix_s: i64) -> Now {
        self.running += at.saturating_duration_since(self.read_at).min(GAP_MAX);
        self.read_at = at;
        let running_s = self.running.as_secs() as i64;
        Now {
            run_s: self.saved.run_s + running_s,
            unix_s,
            steady_unix_s: self.started_unix_s + running_s,
            passed_unix_s: self.started_unix_s.max(self.saved.unix_s) + running_s,
        }
    }
}

/// The wall clock.
pub fn unix_ms() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    const TRUE_S: i64 = 1_800_000_000;
    const HOUR_S: i64 = 3600;
    const ERRORS_S: [i64; 4] = [31 * DAY_S, -31 * DAY_S, 70 * 365 * DAY_S, -TRUE_S];

    /// A machine whose wall clock is `error_s` off.
    struct Machine {
        clock: Clock,
        at: Instant,
        true_s: i64,
        error_s: i64,
    }

    impl Machine {
        fn new() -> Self {
            let at = Instant::now();
            Self { clock: Clock::start(None, at, TRUE_S), at, true_s: TRUE_S, error_s: 0 }
        }

        fn run(&mut self, seconds: i64) -> Now {
            for _ in 0..seconds {
                (self.at, self.true_s) = (self.at + Duration::from_secs(1), self.true_s + 1);
                self.run(0);
            }
            self.clock.read(self.at, self.true_s + self.error_s)
        }

        fn restart(&mut self, down_s: i64, error_s: i64) -> Now {
            let saved = self.run(0).to_save();
            (self.true_s, self.error_s) = (self.true_s + down_s, error_s);
            self.clock = Clock::start(Some(saved), self.at, self.true_s + error_s);
            self.run(0)
        }
    }

    #[test]
    fn a_jump_and_the_jump_back_change_no_term() {
        for error_s in ERRORS_S {
            let mut machine = Machine::new();
            let before = machine.run(0).after(HOUR_S);
            machine.error_s = error_s;
            let now = machine.run(10);
            let during = now.after(HOUR_S);
            assert_eq!([before, during].map(|end| now.seconds_until(end)), [HOUR_S - 10, HOUR_S]);
            machine.error_s = 0;
            let now = machine.run(10);
            assert_eq!([before, during].map(|end| now.seconds_until(end)), [HOUR_S - 20, HOUR_S - 10]);
            assert_eq!((now.run_s, now.date_of(during)), (TRUE_S + 20, TRUE_S + 10 + HOUR_S));
        }
    }

    #[test]
    fn a_start_with_a_wrong_clock_is_undone_by_setting_it_right() {
        for (error_s, restarts) in ERRORS_S.into_iter().flat_map(|error_s| [(error_s, false), (error_s, true)]) {
            let mut machine = Machine::new();
            let before = machine.run(0).after(HOUR_S);
            machine.restart(0, error_s);
            let now = machine.run(10);
            let during = now.after(HOUR_S);
            assert_eq!((now.run_s, now.seconds_until(during)), (TRUE_S + 10, HOUR_S));
            if restarts {
                machine.restart(0, 0);
            }
            machine.error_s = 0;
            let now = machine.run(10);
            assert_eq!([before, during].map(|end| now.seconds_until(end)), [HOUR_S - 20, HOUR_S - 10], "{error_s}");
        }
    }

    #[test]
    fn time_down_serves_a_term_and_is_no_running_time() {
        let mut machine = Machine::new();
        machine.restart(0, 31 * DAY_S);
        machine.restart(0, 0);
        machine.run(1);
        let end = machine.restart(DAY_S, 0).after(7 * DAY_S);
        let now = machine.restart(5 * DAY_S, 0);
        assert_eq!((now.seconds_until(end), now.run_s), (2 * DAY_S, TRUE_S + 1));
        machine.at += Duration::from_secs(31 * DAY_S as u64);
        assert_eq!(machine.run(0).run_s, TRUE_S + 61, "nor is time asleep");
    }
}
