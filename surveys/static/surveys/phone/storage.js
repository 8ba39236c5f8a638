// What the phone keeps. A piece of work is one visit, a draft until it is `finished`:
//   {key, revision, account, subject, finished, record, progress}
// `record` is what the server gets. Work carries its own account, so it is always sent under its maker's name.
import { openDB } from "./vendor/idb.js";

const FORMAT_VERSION = 1;
const STORES = ["state", "documents", "work", "history"];

let opening;
function database() {
  opening ??= openDB("postpoll", FORMAT_VERSION, {
    upgrade: (created) => STORES.forEach((name) => created.createObjectStore(name)),
    blocking: (held, wanted, { target }) => target.close(), // lets a newer version of the app upgrade the format
    terminated: () => (opening = null),
  });
  return opening;
}

/** Runs `change(stores)` as one transaction that is on the disk when it resolves. */
async function write(change) {
  const transaction = (await database()).transaction(STORES, "readwrite", { durability: "strict" });
  const stores = Object.fromEntries(STORES.map((name) => [name, transaction.objectStore(name)]));
  await Promise.all([change(stores), transaction.done]);
}

export const read = async (store, key) => (await database()).get(store, key);
export const readAll = async (store) => (await database()).getAll(store);
export const documentKeys = async () => (await database()).getAllKeys("documents");
export const remember = (key, value) => write(({ state }) => state.put(value, key));

/** Work that the disk refused. From memory it can still be sent, saved to a file or tried again. */
export const unsaved = new Set();
const unsavedHistory = new Map();

/** How each visit made on this phone ended, so that the lists are right before the server has heard of it. */
export async function allHistory() {
  const everything = [...unsavedHistory.values(), ...(await readAll("history"))];
  return [...new Map(everything.map((visit) => [visit.id, visit])).values()].sort((a, b) => a.order - b.order);
}

function summary({ record: { id, outcome, started_at, note, practice }, subject }, order) {
  return { id, order, outcome, started_at, note, practice, ...subject };
}

export async function allWork() {
  const everything = [...(await readAll("work")), ...unsaved];
  return [...new Map(everything.map((work) => [work.key, work])).values()];
}

let lastSave = Promise.resolve();

/** Saves in the order asked, and never rejects: a failure leaves the work in `unsaved`. */
export function keep(work) {
  lastSave = lastSave
    .then(() => write((stores) => put(stores, work)))
    .then(
      () => {
        work.revision += 1;
        unsaved.delete(work);
      },
      () => {
        unsaved.add(work);
        if (work.finished) unsavedHistory.set(work.record.id, summary(work, Number.MAX_SAFE_INTEGER));
      },
    );
  return lastSave;
}

async function put(stores, work) {
  // If another tab has changed this draft, both versions live on, and the server marks the later as a conflict.
  const stored = await stores.work.get(work.key);
  if ((stored?.revision ?? 0) !== work.revision) work.key = crypto.randomUUID();
  await stores.work.put({ ...work, revision: work.revision + 1 }, work.key);
  if (work.finished) await stores.history.put(summary(work, await stores.history.count()), work.record.id);
}

/** Drops the very versions that the server has acknowledged. */
export async function acknowledge(sent) {
  await write(async (stores) => {
    for (const work of sent) {
      if ((await stores.work.get(work.key))?.revision === work.revision) await stores.work.delete(work.key);
    }
  });
  for (const work of sent) unsaved.delete(work);
}

const isSignedIn = async (state, account) => (await state.get("account"))?.token === account.token;

export function saveCaseload(account, { documents, ...caseload }) {
  return write(async (stores) => {
    if (!(await isSignedIn(stores.state, account))) return;
    await stores.state.put(caseload, "caseload");
    for (const [key, content] of Object.entries(documents)) await stores.documents.put(content, key);
  });
}

/** Removes every name and everything else that could be read. Drafts become part-interviews, to be sent. */
async function forget(stores) {
  unsavedHistory.clear();
  for (const work of unsaved) Object.assign(work, { finished: true, progress: null });
  await Promise.all([stores.state.clear(), stores.documents.clear(), stores.history.clear()]);
  for (const work of await stores.work.getAll()) {
    if (work.finished) continue;
    await stores.work.put({ ...work, finished: true, progress: null, revision: work.revision + 1 }, work.key);
  }
}

export function signIn(account) {
  return write(async (stores) => {
    if ((await stores.state.get("account"))?.owner !== account.owner) await forget(stores);
    await stores.state.put(account, "account");
  });
}

export function signOut(account, reason) {
  return write(async (stores) => {
    if (!(await isSignedIn(stores.state, account))) return;
    await forget(stores);
    await stores.state.put(reason, "signed-out");
  });
}
