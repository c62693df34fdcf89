const profile = JSON.parse(document.getElementById("profile").textContent);

// Children that are strings become text, and nothing here parses markup.
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== undefined) element.setAttribute(name, value);
  }
  for (const child of children.flat(2)) if (child || child === 0) element.append(child);
  return element;
}
const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const label = (x, y, text, anchor = "start") => svg("text", { x, y, "text-anchor": anchor }, text);

function scaled(amount, units) {
  let unit = 0;
  for (; amount >= 999.5 && unit + 1 < units.length; ++unit) amount /= 1000;
  return Number(amount.toPrecision(3)) + units[unit];
}
const about = profile.measured ? "" : "~";
const timeText = (seconds) => scaled(seconds * 1e9, [" ns", " µs", " ms", " s"]);
const sizeText = (bytes) => scaled(bytes, [" B", " kB", " MB", " GB", " TB"]);
const shortCount = (count) => scaled(count, ["", "k", "M", "G", "T", "P"]);
const fullCount = (count) => count.toLocaleString("en");
const plural = (count, noun) => `${fullCount(count)} ${noun}${count === 1 ? "" : "s"}`;
const percent = (fraction) => `${Math.round(100 * fraction)}%`;
const secondsOf = (entry, name = "seconds") => entry[name] ?? entry[`estimated_${name}`];
const baseName = (path) => path.slice(path.lastIndexOf("/") + 1);

// For what a click, Enter or the space bar chooses.
const choosable = (action) => ({
  tabindex: 0,
  click: action,
  keydown: (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    action();
  },
});

function markCurrent(rows, chosen) {
  for (const row of rows) row.removeAttribute("aria-current");
  chosen?.setAttribute("aria-current", "true");
}

const tableRow = (cells, attributes) => html("tr", attributes, cells.map((cell) => html("td", {}, cell)));
const table = (headings, rows) => html("table", {}, html("tr", {}, headings.map((text) => html("th", {}, text))), rows);

// A cost against the least possible.
function factor(cost, ideal) {
  if (!ideal) return "–";
  return html("span", { class: cost < 1.2 * ideal ? "good" : "bad" }, `${(cost / ideal).toFixed(1)}×`);
}
