// An exit poll has no list: the interviewer counts voters as they leave, and asks every k-th.
import { boothTitle, interviewsAt, waveOf } from "../caseload.js";
import { el } from "../dom.js";
import { button, show, warning } from "../frame.js";
import { resumeInterview, startInterview } from "../interview/interview.js";
import { t } from "../language.js";
import { renderQuestion } from "../question.js";
import { refresh, save } from "../session.js";
import { storedDraft } from "../storage.js";
import { finishVisit, startingNow, withoutConsent } from "../visit.js";
import { addTaps, canUndoTap, countAt, selectVoter, selectedAt, unselectVoter } from "../voter-count.js";
import { showBooth } from "./booth.js";
import { showHome } from "./home.js";
import { sexes } from "./person.js";

const AGE_BANDS = { 22: "18–25", 30: "26–35", 40: "36–45", 50: "46–55", 65: "56+" }; // by the age that is recorded

export async function showCounter(booth) {
  await refresh();
  drawCounter(booth, await countAt(booth));
}

function drawCounter(booth, count) {
  const selected = selectedAt(booth) ?? (count.seen >= count.due && selectVoter(booth, count));
  const { body, undo } = selected ? asking(booth, count, selected) : counting(booth, count);
  const tally = t("Counted: {seen} · Interviewed: {interviews}", { seen: count.seen, interviews: interviewsAt(booth) });
  show({
    title: boothTitle(booth),
    name: selected ? "asking" : "counting",
    back: showHome,
    body: [el("p", {}, tally), body],
    actions: button(t("Undo a tap"), undo, { disabled: !undo }),
  });
}

function counting(booth, count) {
  const step = (taps) => () => {
    addTaps(booth, count, taps);
    drawCounter(booth, count);
  };
  const words = [el("small", {}, t("Next to ask in")), el("b", {}, count.due - count.seen)];
  return {
    body: button([words, t("Tap for each voter leaving")], step(1), { look: "counter" }),
    undo: canUndoTap(booth, count) && step(-1),
  };
}

/** The count waits here until the selected voter's outcome is saved. */
function asking(booth, count, selected) {
  const withDraft = (act) => async () => {
    const work = await storedDraft(selected.key);
    return work ? act(work) : showBooth(booth.id);
  };
  const interview = withDraft(async (work) => {
    await save(Object.assign(startingNow(work), { untouched: false }));
    await startInterview(work, booth);
  });
  const lost = (outcome) => withDraft((work) => showApparent(work, outcome));
  const undo = withDraft((work) => unselectVoter(booth, count, work).then(() => showBooth(booth.id)));
  // It fills the place of the counter, so that one tap too many does nothing.
  const notice = el("h2", { class: "counter due", role: "alert" }, t("Ask this voter"));
  if (selected.progress) {
    return { body: [notice, button(t("Continue interview"), () => resumeInterview(selected), { look: "main" })] };
  }
  return {
    body: [
      notice,
      waveOf(booth).form
        ? button(t("Start interview"), interview, { look: "main" })
        : warning(t("No questionnaire for {wave}. Tell your supervisor.", { wave: waveOf(booth).name })),
      el("div", { class: "grid" }, button(t("Refused"), lost("refused")), button(t("Missed"), lost("not_found"))),
    ],
    undo: selected.untouched && undo,
  };
}

/** Those who do not answer are weighted for by the age and sex that they seem to be. The outcome is saved first. */
export async function showApparent(work, outcome) {
  Object.assign(work.record, { ...withoutConsent(), outcome, voted: true });
  await save(Object.assign(work, { untouched: false, progress: null }));
  const answers = {};
  const finish = async () => {
    await finishVisit(work, { answers: { sex: answers.sex, age: Number(answers.age) } });
    await showBooth(work.subject.booth);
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
