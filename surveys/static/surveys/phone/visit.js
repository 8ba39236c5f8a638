// The beginning and end of a visit's record.
import { changed, save, session, syncNow } from "./session.js";

/** Nothing is stored until the work is saved. The place is filled in when the phone finds it. */
export function beginVisit(booth, person) {
  const record = {
    id: crypto.randomUUID(),
    booth: booth.id,
    person: session.practising ? null : (person?.id ?? null),
    outcome: "partial",
    form: null,
    answers: {},
    timings: {},
    voted: null,
    ink: "",
    paper: null,
    seal: "",
    slip: "",
    started_at: new Date().toISOString(),
    duration: 0,
    latitude: null,
    longitude: null,
    practice: session.practising,
    note: "",
  };
  const subject = { booth: booth.id, person: person?.id ?? null };
  const work = { key: crypto.randomUUID(), revision: 0, account: session.account, subject, finished: false, record };
  locate(work);
  return work;
}

/** Never prompts in front of a respondent: permission is asked on the list of booths. */
export function locate(work) {
  if (work.record.latitude !== null || session.location !== "granted") return;
  const found = ({ coords: { latitude, longitude } }) => {
    if (!work.finished) Object.assign(work.record, { latitude, longitude });
  };
  navigator.geolocation.getCurrentPosition(found, null, { enableHighAccuracy: true, maximumAge: 60_000 });
}

/** A second tap on the same button changes nothing. */
export async function finishVisit(work, ending) {
  if (work.finished) return;
  Object.assign(work.record, ending);
  Object.assign(work, { finished: true, progress: null });
  await save(work);
  await changed();
  syncNow();
}
