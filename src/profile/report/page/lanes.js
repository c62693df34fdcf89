// Pictures of one warp's access: rows of 128 bytes, with each lane's number on the bytes that it touches.
const WORD = 15, ROW = 13, MARGIN = 50, TOP = 14;

// The lanes at each word, or at each element if that is wider.
function lanesByOffset(access, first = 0, count = 32) {
  const lanes = new Map();
  access.offsets.forEach((offset, lane) => {
    if (offset === null || lane < first || lane >= first + count) return;
    const start = offset - (offset % 4);
    lanes.set(start, [...(lanes.get(start) ?? []), lane]);
  });
  return lanes;
}

function laneBox(access, offset, row, lanes, extra) {
  const x = MARGIN + ((offset % 128) / 4) * WORD, y = TOP + row * ROW;
  const width = (Math.max(access.width, 4) / 4) * WORD - 1;
  return svg("g", { class: extra ? "lane extra" : "lane" },
    svg("title", {}, `${lanes.length > 1 ? "lanes" : "lane"} ${lanes.join(", ")}`),
    svg("rect", { x, y, width, height: ROW - 1, rx: 2 }),
    label(x + width / 2, y + 9, lanes[0] + (lanes.length > 1 ? "+" : ""), "middle"));
}

function laneGrid(rowNames, columnNames, isWasted, boxes, description) {
  const step = (32 / columnNames.length) * WORD;
  const viewBox = `0 0 ${MARGIN + 32 * WORD} ${TOP + rowNames.length * ROW}`;
  return svg("svg", { class: "lanes", viewBox, role: "img", "aria-label": description },
    columnNames.map((name, column) => label(MARGIN + (column + 0.5) * step, 9, name, "middle")),
    rowNames.map((name, row) => [
      label(MARGIN - 5, TOP + row * ROW + 9, name, "end"),
      ...columnNames.map((_, column) => svg("rect", {
        class: isWasted(row, column) ? "wasted" : "slot",
        x: MARGIN + column * step, y: TOP + row * ROW, width: step - 1, height: ROW - 1, rx: 2,
      })),
    ]),
    boxes);
}

function sectorPicture(access) {
  const lanes = [...lanesByOffset(access)];
  const lineOf = (offset) => Math.floor(offset / 128);
  const lines = [...new Set(lanes.map(([offset]) => lineOf(offset)))].sort((a, b) => a - b);
  const sectors = new Set(lanes.map(([offset]) => Math.floor(offset / 32)));
  return laneGrid(
    lines.map((line) => `+${line < 7800 ? 128 * line : shortCount(128 * line)}`),
    [0, 1, 2, 3].map((sector) => `sector ${sector}`),
    (row, column) => sectors.has(4 * lines[row] + column),
    lanes.map(([offset, those]) => laneBox(access, offset, lines.indexOf(lineOf(offset)), those)),
    "Which lane touches which sector");
}

// Wide accesses are served a group of lanes at a time, and a row holds one word of each bank.
function bankPicture(access) {
  const group = 128 / Math.max(access.width, 4), boxes = [];
  const depthOf = (lanes) => Math.max(0, ...lanes.map(([a]) => lanes.filter(([b]) => (a - b) % 128 === 0).length));
  const groups = Array.from({ length: 32 / group }, (_, i) => [...lanesByOffset(access, i * group, group)]);
  // As many pairs of groups share a wavefront as the cost says.
  let rows = 0, sharing = groups.reduce((sum, lanes) => sum + depthOf(lanes), 0) - access.cost;
  for (let i = 0; i < groups.length; ++i) {
    const both = [...lanesByOffset(access, i * group, 2 * group)], depths = new Map();
    const shares = sharing > 0 && i % 2 === 0 && depthOf(both) === 1 && groups[i].length > 0 && groups[i + 1]?.length > 0;
    const served = shares ? both : groups[i];
    for (const [offset, lanes] of served) {
      const depth = depths.get(offset % 128) ?? 0;
      depths.set(offset % 128, depth + 1);
      boxes.push(laneBox(access, offset, rows + depth, lanes, depth > 0));
    }
    rows += depthOf(served);
    if (shares) --sharing, ++i;
  }
  const numbers = (count, from) => Array.from({ length: count }, (_, i) => String(from + i));
  return laneGrid(numbers(rows, 1).map((n) => `wave ${n}`), numbers(32, 0), () => false, boxes,
    "Which lane touches which bank");
}

const accessName = (kind) =>
  ({ shared_matrix: "ldmatrix or stmatrix", shared_async: "cp.async write" })[kind] ?? kind.replace("_", " ");

function describeAccess(access) {
  const shared = access.kind.startsWith("shared"), atomic = access.kind.endsWith("atomic");
  const cost = atomic
    ? `${plural(access.cost, "lane")} on ${access.ideal} distinct`
    : `${plural(access.cost, shared ? "wavefront" : "sector")}, at best ${access.ideal}`;
  return [
    html("h3", {}, `The costliest ${accessName(access.kind)}, ${plural(access.width, "byte")} a lane: ${cost}`),
    shared ? bankPicture(access) : sectorPicture(access),
    html("p", { class: "quiet small" }, shared
      ? "Columns are banks and numbers are lanes. Each row is one wavefront; conflicts add the orange ones."
      : "Rows are 128-byte lines and numbers are lanes. Tinted bytes move for nothing."),
  ];
}
