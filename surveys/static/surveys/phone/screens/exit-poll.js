// An exit poll has no list: the interviewer counts voters as they leave, and asks every k-th.
import { boothTitle, interviewsAt, waveOf } from "../caseload.js";
import { el } from "../dom.js";
import { button, show, warning } from "../frame.js";
import { startInterview } from "../interview/interview.js";
import { t } from "../language.js";
import { renderQuestion } from "../question.js";
import { session } from "../session.js";
import { read, remember } from "../storage.js";
import { beginVisit, finishVisit } from "../visit.js";
import { showBooth } from "./booth.js";
import { showHome } from "./home.js";
import { sexes } from "./person.js";

const AGE_BANDS = { 22: "18–25", 30: "26–35", 40: "36–45", 50: "46–55", 65: "56+" }; // by the age that is recorded
const counts = new Map(); // also in memory, so that a full phone can go on counting

export async function showCounter(booth) {
  const interval = booth.interval ?? 1;
  const key = `count ${booth.id} ${session.practising ? "practice" : "real"}`;
  // A random start gives every voter the same chance.
  const fresh = { seen: 0, due: 1 + Math.floor(Math.random() * interval) };
  const count = counts.get(key) ?? (await read("state", key)) ?? fresh;
  counts.set(key, count);
  const change = (seen, due = count.due) => {
    remember(key, Object.assign(count, { seen, due })).catch(() => {});
  };
  const step = (by) => () => {
    change(Math.max(0, count.seen + by));
    showCounter(booth);
  };
  const approach = (then) => () => {
    const work = beginVisit(booth, null);
    work.record.voted = true;
    then(work, () => change(count.seen, count.seen + interval));
  };
  const interview = approach((work, counted) => {
    counted();
    startInterview(work, booth);
  });
  const lost = (outcome) => approach((work, counted) => showApparent(work, outcome, counted));
  const interviews = interviewsAt(booth);
  const counting = [
    el("small", {}, t("Next to ask in")),
    el("b", {}, count.due - count.seen),
    t("Tap for each voter leaving"),
  ];
  show({
    title: boothTitle(booth),
    back: showHome,
    body: [
      el("p", {}, t("Counted: {seen} · Interviewed: {interviews}", { seen: count.seen, interviews })),
      count.seen < count.due
        ? button(counting, step(1), { look: "counter" })
        : [
            // It fills the place of the counter, so that one tap too many does nothing.
            el("h2", { class: "counter due", role: "alert" }, t("Ask this voter")),
            waveOf(booth).form
              ? button(t("Start interview"), interview, { look: "main" })
              : warning(t("No questionnaire for {wave}. Tell your supervisor.", { wave: waveOf(booth).name })),
            el("div", { class: "grid" }, button(t("Refused"), lost("refused")), button(t("Missed"), lost("not_found"))),
          ],
    ],
    actions: button(t("Undo a tap"), step(-1), { disabled: count.seen <= Math.max(0, count.due - interval) }),
  });
}

/** Those who do not answer are weighted for by the age and sex that they seem to be. */
export function showApparent(work, outcome, counted = () => {}) {
  const answers = {};
  const finish = async () => {
    counted();
    await finishVisit(work, {
      outcome,
      form: null,
      timings: {},
      answers: { sex: answers.sex, age: Number(answers.age) },
    });
    showBooth(work.subject.booth);
  };
  const done = button(t("Save"), finish, { look: "main", picture: "tick", disabled: true });
  const guess = (question, label, labels) => {
    const choices = Object.entries(labels).map(([name, words]) => ({ name, label: words }));
    return renderQuestion({ name: question, label, choices, type: "select_one", required: true }, (value) => {
      answers[question] = value;
      done.disabled = !(answers.sex && answers.age);
    });
  };
  show({
    title: outcome === "refused" ? t("Refused") : t("Missed"),
    look: "compact",
    back: () => showBooth(work.subject.booth),
    body: [guess("sex", t("They seem to be"), sexes()), guess("age", t("Aged about"), AGE_BANDS)],
    actions: done,
  });
}
