// An answer as it is typed, as it is stored, and as expressions read it. The server's answers.py does the same.

import { plainDigits } from "./digits.js";
import { LARGEST_NUMBER, LONGEST_TEXT, asText, days, javaText } from "./values.js";

const NEARLY_WHOLE = 1e-9;

const isNumber = (value) => typeof value === "number" && Math.abs(value) < LARGEST_NUMBER;
const isDate = (value) => !Number.isNaN(days(value));

function isPlace(value) {
  const [latitude, longitude] = value.split(" ");
  const shaped = /^-?\d+(\.\d+)?( -?\d{1,15}(\.\d+)?){1,3}$/.test(value);
  return shaped && Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180;
}

const IS_VALID = {
  integer: (value) => isNumber(value) && Number.isInteger(value),
  decimal: isNumber,
  date: isDate,
  acknowledge: (value) => value === "OK",
  geopoint: isPlace,
};

/** What was typed, as it is stored. Text that is no number stays text, so that it can be shown and corrected. */
export function typed(value, type) {
  if (type === "acknowledge") return value ? "OK" : "";
  const numeric = type === "integer" || type === "decimal";
  if (numeric && isNumber(value)) return value;
  const text = Array.isArray(value) ? value.join(" ") : asText(value ?? "").trim();
  if (type === "date" || type === "geopoint") return plainDigits(text);
  const digits = plainDigits(text);
  return numeric && /^-?(\d+\.?\d*|\.\d+)$/.test(digits) && isNumber(Number(digits)) ? Number(digits) : text;
}

/** The value of an answer to a question of that type, or "" if it is not valid. */
export function entered(answer, type) {
  if (!(IS_VALID[type]?.(answer) ?? String(answer).length <= LONGEST_TEXT)) return "";
  if (type === "date") return new Date(answer);
  return type === "geopoint" ? answer.split(" ").map(Number).map(javaText).join(" ") : answer;
}

/** The value that a calculation's result leaves in a row of that type. */
export function calculated(result, type) {
  if (!isNumber(result)) return Number.isNaN(result) ? "" : result;
  const whole = Math.trunc(result) || 0;
  return type === "integer" || Math.abs(result - whole) < NEARLY_WHOLE ? whole : result;
}

/** The value that once() stored. Storing lost its type, so it takes that of a fresh result. */
export function recalled(answer, fresh) {
  if (typeof fresh === "boolean" && /^(0|1|false|true)$/.test(answer)) return /^(1|true)$/.test(answer);
  return isDate(answer) && (typeof fresh !== "string" || !fresh) ? new Date(answer) : answer;
}

/** True and false are stored as 1 and 0, as ODK Collect sends them. */
export function stored(value) {
  if (typeof value === "boolean") return Number(value);
  if (typeof value !== "number") return asText(value);
  return isNumber(value) ? value : "";
}
