// What the phone knows of its own clock, which its owner can change. The server dates each visit from this.
//   skew: seconds by which it was behind the server's at the last contact
//   earliest: the earliest that it can now be, by the server's clock
//   setBack: whether it has been seen to go backwards since that contact

const SLACK_MS = 60_000;
const RUN = Math.random(); // performance.now() starts again with each page or worker

const moment = () => ({ wall: Date.now(), run: RUN, tick: performance.now() });

/** The least time that has passed. The monotonic clock stands still while the phone sleeps. */
const sinceThen = (reading) => (reading.run === RUN ? performance.now() - reading.tick : 0);

export function readingOnContact(serverTime) {
  const earliest = Date.parse(serverTime);
  return { ...moment(), skew: (earliest - Date.now()) / 1000, earliest, setBack: false };
}

export function readingAfter(last) {
  const passed = sinceThen(last);
  const setBack = last.setBack || Date.now() < last.wall + passed - SLACK_MS;
  return { ...last, ...moment(), earliest: last.earliest + passed, setBack };
}

/** The record as it is sent. Work begun before the phone's first reading has none. */
export function datedRecord({ record, clock }) {
  if (!clock) return record;
  const age = Math.max(sinceThen(clock) / 1000, record.duration);
  const earliest = new Date(clock.earliest).toISOString();
  return { ...record, clock: { skew: clock.skew, set_back: clock.setBack, earliest, age } };
}

/** Seconds since the work began, whether the clock was changed before that, after it, or not at all. */
export function leastAge({ record, clock }, current) {
  const apparent = (Date.now() - Date.parse(record.started_at)) / 1000;
  return Math.min(apparent, apparent + current.skew - (clock ?? current).skew);
}
