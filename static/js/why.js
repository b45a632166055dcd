// Why a line was, or may be, spoken. Both pages show the decision's own figures.

import { element, shape } from "./dom.js";

export const REASONS = {
  greeting: "Saying hello",
  expression: "Noticed your expression",
  event: "Coming up",
  follow_up: "Following up",
  reminder: "Reminder",
  rule: "You asked for this",
  correction: "A correction",
  result: "About some work",
  thought: "A thought",
  idle: "After a quiet spell",
};

export const DRIVES = {
  curiosity: "to find out",
  helpfulness: "to help",
  "self-expression": "to share a thought",
  connection: "to keep in touch",
  competence: "to get things right",
  autonomy: "to do its own thing",
  rest: "to rest",
};

/** A share of 1 as a whole number out of 100. */
export const figure = (value) => String(Math.round(100 * value));

/** A picture of figures that are also given in words. It runs from 0 to 1, or further if it must. */
export function bar(value, threshold = null, filled = true) {
  const along = (x) => `${(100 * Math.max(x, 0)) / Math.max(1, value, threshold)}%`;
  return shape(
    "svg",
    { class: filled ? "bar" : "bar short", "aria-hidden": true },
    shape("rect", { class: "track", y: 4, height: 6, rx: 3, width: "100%" }),
    shape("rect", { class: "level", y: 4, height: 6, rx: 3, width: along(value) }),
    ...(threshold === null ? [] : [shape("line", { x1: along(threshold), x2: along(threshold), y2: 14 })]),
  );
}

export function because({ percepts = [], urge, drive, score, threshold = null, costs = [] }) {
  const row = (term, details) =>
    details.length ? [element("dt", "", term), ...details.map((each) => element("dd", "", ...[each].flat()))] : [];
  const against = threshold === null ? ", but now is not the time" : `, and it needs ${figure(threshold)} to speak`;
  const price = (cost) => element("b", "", `(${cost < 0 ? "lowers" : "raises"} the mark by ${figure(Math.abs(cost))})`);
  return element(
    "dl",
    "because",
    ...row("Noticed", percepts),
    ...row("Reason", [urge]),
    ...row("Its wish", drive ? [DRIVES[drive] ?? drive] : []),
    ...row("Worth", [[`${figure(score)} points${against}`, bar(score, threshold, score >= (threshold ?? Infinity))]]),
    ...row(
      "Against",
      costs.map(({ why, cost }) => (cost ? [why, " ", price(cost)] : why)),
    ),
  );
}

/** A reason that opens into its figures, if it has any. */
export function explained(label, figures) {
  if (!figures) return element("p", "reason", label);
  return element("details", "why", element("summary", "reason", label), because(figures));
}
