// Writes newer_than_chrome_80.txt from MDN's browser-compat-data (CC0). With that package installed in FOLDER:
//   NODE_PATH=FOLDER/node_modules node list_newer_features.js > newer_than_chrome_80.txt
const { api, css, javascript, __meta } = require("@mdn/browser-compat-data");

const parts = (feature) => Object.entries(feature).filter(([name]) => /^[\w-]+$/.test(name) && name !== "__compat");
const isPlain = ({ flags, prefix, alternative_name }) => !flags && !prefix && !alternative_name;
const isOld = ({ __compat }) =>
  [__compat?.support.chrome_android ?? []].flat().some((way) => isPlain(way) && parseInt(way.version_added) <= 80);
const bare = (name) => name.replace("_static", "");

/** The names that nothing in Chrome 80 bears. */
function newer(features) {
  const old = new Set(features.filter(([, feature]) => isOld(feature)).map(([name]) => name));
  return [...new Set(features.map(([name]) => name))].filter((name) => !old.has(name)).sort();
}

const classes = [...parts(api), ...parts(javascript.builtins)];
const members = (owners) => owners.flatMap(([, owner]) => parts(owner)).filter(([name]) => !name.includes("_"));
const SINGLETONS = { navigator: "Navigator", document: "Document", crypto: "Crypto", performance: "Performance" };
const qualified = (name, features) => features.map(([member, feature]) => [`${name}.${bare(member)}`, feature]);
const statics = (owner) => parts(owner).filter(([name]) => name.endsWith("_static"));
const nested = (features) => features.flatMap((entry) => [entry, ...nested(parts(entry[1]))]);
const EVERYDAY = new RegExp(
  "^(HTML.*Element|Element|Node|Document|Window|.*Event|EventTarget|IDB.+|Abort.+|Request|Response|URL.*|Blob|" +
    "Headers|SubtleCrypto|StorageManager|Geolocation.*|ServiceWorker.*|Cache.*)$",
);
const own = (owner) => members([["", owner]]);
const within = (owners, pick) =>
  parts(owners).flatMap(([name, owner]) => (isOld(owner) ? qualified(name, pick(owner)) : []));
const everyday = new Set(
  members([...parts(api).filter(([name]) => EVERYDAY.test(name)), ...parts(javascript.builtins)]).map(([name]) => name),
);

const lists = {
  global: newer([...classes, ...own(api.Window)]),
  method: newer(members(classes)).filter((name) => everyday.has(name)),
  member: newer([
    ...within(api, statics),
    ...within(javascript.builtins, own),
    ...Object.entries(SINGLETONS).flatMap(([name, owner]) => qualified(name, own(api[owner]))),
  ]),
  property: newer(parts(css.properties)),
  selector: newer(parts(css.selectors)),
  rule: newer(parts(css["at-rules"])),
  function: newer(nested(parts(css.types))).filter((name) => !name.includes("_")),
  value: newer(within(css.properties, own)),
};
console.log(`# By list_newer_features.js, from browser-compat-data ${__meta.version}.`);
for (const [kind, names] of Object.entries(lists)) console.log(kind, ...names);
