// The source with its heat map, and what was counted for a line or a kernel.
const sectors = (c) => c.global_load_sectors + c.global_store_sectors;
const idealSectors = (c) => c.global_load_ideal_sectors + c.global_store_ideal_sectors;
const SHARED = ["shared_load", "shared_store", "shared_matrix", "shared_async"];
const wavefronts = (c) => SHARED.reduce((sum, kind) => sum + c[`${kind}_wavefronts`], 0);
const conflicts = (c) => SHARED.reduce((rest, kind) => rest - c[`${kind}_ideal_wavefronts`], wavefronts(c));

const METRICS = {
  "sectors and wavefronts": (c) => sectors(c) + wavefronts(c),
  "excess sectors": (c) => sectors(c) - idealSectors(c),
  "bank conflicts": conflicts,
  "divergent branches": (c) => c.divergent_branches,
  "instructions": (c) => c.warp_instructions,
  "atomics": (c) => c.global_atomic_operations + c.shared_atomic_operations,
  "floating-point operations": (c) => c.fp16_operations + c.fp32_operations + c.fp64_operations + c.tensor_operations,
};
let metric = Object.keys(METRICS)[0];

function counterTables(c) {
  const accesses = ["global_load", "global_store", ...SHARED]
    .filter((kind) => c[`${kind}_requests`])
    .map((kind) => {
      const unit = kind.startsWith("global") ? "sectors" : "wavefronts";
      const cost = c[`${kind}_${unit}`], ideal = c[`${kind}_ideal_${unit}`];
      return tableRow([accessName(kind), fullCount(c[`${kind}_requests`]), `${fullCount(cost)} ${unit}`,
        fullCount(ideal), factor(cost, ideal)]);
    });
  const others = [
    ["warp instructions (PTX)", c.warp_instructions],
    ["active lanes per warp", Number(c.active_lanes_per_warp.toFixed(1))],
    ["branches", c.branches], ["divergent branches", c.divergent_branches], ["barriers", c.barriers],
    ["global atomics", c.global_atomic_operations], ["shared atomics", c.shared_atomic_operations],
    ["local-memory requests", c.local_requests],
    ["FP16 operations", c.fp16_operations], ["FP32 operations", c.fp32_operations],
    ["FP64 operations", c.fp64_operations], ["special functions", c.special_function_operations],
    ["tensor-core operations", c.tensor_operations],
  ].filter(([, count]) => count);
  return [
    accesses.length > 0 && table(["", "requests", "cost", "fewest", ""], accesses),
    html("p", { class: "quiet small" }, others.map(([name, count]) => `${name}: ${fullCount(count)}`).join(" · ")),
  ];
}

function describeLine(kernel, line) {
  const findings = profile.findings.filter((finding) =>
    profile.kernels[finding.kernel_index] === kernel && finding.file === line.file && finding.line === line.line);
  const worstFirst = line.worst_accesses.slice().sort((a, b) => b.cost / b.ideal - a.cost / a.ideal);
  return [
    html("h3", {}, line.file ? `${baseName(line.file)}, line ${line.line}` : "Code without line numbers"),
    findings.map((finding) => html("p", { class: "advice" }, html("b", {}, finding.message), html("br"), `Try: ${finding.advice}.`)),
    counterTables(line),
    worstFirst.flatMap(describeAccess),
  ];
}

// The lines that ran, with a few around them, and short gaps filled.
function shownNumbers(lines, count) {
  const shown = new Set();
  lines.forEach(({ line }, i) => {
    const next = lines[i + 1]?.line ?? Infinity, last = next - line < 30 ? next : line + 2;
    for (let number = Math.max(line - 3, 1); number <= Math.min(last, count); ++number) shown.add(number);
    shown.add(line);
  });
  return [...shown].sort((a, b) => a - b);
}

function sourceView(kernel, place) {
  const listing = html("div", { id: "source", class: "mono" }), detail = html("div", { id: "line", class: "card" });
  const rows = new Map();
  const hottest = () => kernel.lines.reduce((a, b) => (METRICS[metric](b) > METRICS[metric](a) ? b : a), kernel.lines[0]);
  let chosen = kernel.lines.find((line) => line.file === place?.file && line.line === place?.line) ?? hottest();

  function choose(line) {
    chosen = line;
    markCurrent(rows.values(), rows.get(line));
    detail.replaceChildren();
    if (line) fill(detail, {}, describeLine(kernel, line));
  }

  function draw() {
    const most = chosen ? METRICS[metric](hottest()) || 1 : 1, body = html("table");
    for (const file of new Set(kernel.lines.map((line) => line.file))) {
      const text = profile.sources[file], lines = kernel.lines.filter((line) => line.file === file);
      const byNumber = new Map(lines.map((line) => [line.line, line]));
      const name = !file ? "no line numbers" : baseName(file) + (text.length ? "" : " (the file could not be read)");
      body.append(html("tr", {}, html("th", { colspan: 3, title: file }, name)));
      shownNumbers(lines, text.length).forEach((number, i, all) => {
        if (i > 0 && all[i - 1] + 1 < number) body.append(tableRow(["⋮"]));
        const line = byNumber.get(number), value = line ? METRICS[metric](line) : 0;
        const row = html("tr", line ? { ...choosable(() => choose(line)), "data-line": number, style: `--level: ${value / most}` } : {},
          html("td", {}, number), html("td", { class: "value" }, value > 0 && shortCount(value)),
          html("td", { class: "code" }, text[number - 1]));
        if (line) rows.set(line, row);
        body.append(row);
      });
    }
    listing.replaceChildren(body);
    choose(chosen);
  }

  const menu = html("select", { id: "metric", change: () => { metric = menu.value; draw(); } },
    Object.keys(METRICS).map((name) => html("option", {}, name)));
  menu.value = metric;
  draw();
  queueMicrotask(() => { listing.scrollTop = (rows.get(chosen)?.offsetTop ?? 0) - listing.clientHeight / 2; });
  return html("div", { class: "split" },
    html("div", { class: "stack" },
      html("div", { class: "card flush" },
        html("div", { class: "toolbar" }, html("span", { class: "quiet small" }, "Choose a line to see its lanes."),
          html("label", {}, "Heat: ", menu)),
        listing),
      html("div", { class: "card" }, html("h3", {}, "The whole kernel"), counterTables(kernel))),
    detail);
}
