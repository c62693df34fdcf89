// The page: findings, kernels, the chosen kernel, and the timeline.
const kernelPanel = html("section", { id: "kernel" });
const shape = (sizes) => sizes.slice(0, sizes[2] > 1 ? 3 : sizes[1] > 1 ? 2 : 1).join("×");
const registersOf = (kernel) => (kernel.registers_are_estimated ? "~" : "") + kernel.registers;

function barChart(entries, most, isMost, text) {
  return html("div", { class: "bars" }, entries.map(([name, value]) => [
    html("span", {}, name),
    html("div", { class: isMost(name) ? "bar most" : "bar" }, html("div", { style: `width: ${Math.min((100 * value) / most, 100)}%` })),
    html("span", {}, text(value))]));
}

function occupancyCard(kernel) {
  const { fraction, blocks, warps, limiter, blocks_allowed_by: allowed } = kernel.occupancy;
  return html("div", { class: "card" },
    html("h3", {}, `Occupancy ${kernel.registers_are_estimated ? "~" : ""}${percent(fraction)}, limited by ${limiter}`),
    html("p", { class: "quiet small" },
      `${kernel.launches > 1 ? "The longest launch has grid" : "Grid"} ${shape(kernel.grid)}, block ${shape(kernel.block)}, `,
      `${registersOf(kernel)} registers a thread and `,
      `${fullCount(kernel.static_shared_bytes + kernel.dynamic_shared_bytes)} bytes of shared memory. `,
      `A multiprocessor holds ${plural(blocks, "block")}, or ${plural(warps, "warp")}. It has room for:`),
    barChart(Object.entries(allowed).map(([name, count]) => [`by ${name}`, count]), allowed.blocks, (name) => name === `by ${limiter}`,
      (count) => plural(count, "block")));
}

function busyCard(kernel) {
  return html("div", { class: "card" },
    html("h3", {}, `~${timeText(kernel.estimated_seconds)}, bound by ${kernel.estimated_bound}`),
    html("p", { class: "quiet small" }, "How long each part of the GPU would be busy. They work at the same time."),
    barChart(Object.entries(kernel.estimated_busy_seconds).filter(([, seconds]) => seconds), kernel.estimated_seconds,
      (name) => name === kernel.estimated_bound, (seconds) => `~${timeText(seconds)}`));
}

function chooseKernel(kernel, place) {
  markCurrent(kernelRows, kernelRows[profile.kernels.indexOf(kernel)]);
  kernelPanel.replaceChildren();
  fill(kernelPanel, {}, [
    html("h2", { class: "mono", style: "font-size: 14px" }, kernel.signature),
    kernel.instructions_counted_by_thread > 0 && html("p", { class: "advice" },
      "It calls recursive or very large functions, whose counts are of threads and not of warps."),
    sourceView(kernel, place),
    html("div", { class: "cards" }, busyCard(kernel), occupancyCard(kernel), html("div", { class: "card" }, roofline(kernel, chooseKernel))),
  ]);
}

const kernelRows = profile.kernels.map((kernel) => {
  const first = [html("span", { class: "mono", title: kernel.signature }, kernel.kernel), fullCount(kernel.launches), about + timeText(secondsOf(kernel))];
  if (profile.measured)
    return tableRow([...first, timeText(kernel.seconds / kernel.launches), shape(kernel.grid), shape(kernel.block), registersOf(kernel)]);
  return tableRow([...first, factor(sectors(kernel), idealSectors(kernel)), factor(wavefronts(kernel), wavefronts(kernel) - conflicts(kernel)),
    kernel.active_lanes_per_warp.toFixed(1), (kernel.registers_are_estimated ? "~" : "") + percent(kernel.occupancy.fraction), kernel.estimated_bound],
  choosable(() => chooseKernel(kernel)));
});

function findingCard(finding) {
  const where = [finding.file && `${baseName(finding.file)}, line ${finding.line}`, finding.kernel].filter(Boolean).join(" · ");
  const show = () => {
    const kernel = !profile.measured && profile.kernels[finding.kernel_index];
    if (kernel) chooseKernel(kernel, finding);
    (kernel ? kernelPanel : document.getElementById("timeline")).scrollIntoView({ behavior: "smooth", block: "start" });
  };
  return html("button", { class: "card finding", click: show }, html("span", { class: "quiet mono" }, where || "the program"),
    html("b", {}, finding.message), html("span", {}, `Try: ${finding.advice}.`));
}

function findingsSection() {
  const cards = profile.findings.map(findingCard);
  if (!cards.length) return html("p", {}, profile.kernels.length ? "Nothing stands out." : "No kernel was launched.");
  return html("section", { id: "findings" }, html("h2", {}, "What matters most"), html("div", { class: "cards" }, cards.slice(0, 3)),
    cards.length > 3 && html("details", {}, html("summary", {}, `${cards.length - 3} more`), html("div", { class: "cards" }, cards.slice(3))));
}

function timelineSection() {
  const card = (headings, rows) => rows.length > 0 && html("div", { class: "card flush", style: "max-height: 330px" }, table(headings, rows));
  return html("section", { id: "timeline" }, html("h2", {}, profile.measured ? "Timeline" : "Estimated timeline"), timeline(),
    html("div", { class: "cards wide" },
      card(["copies and other work", "count", "size", "time"], profile.transfer_totals.map((total) => tableRow([
        total.name, fullCount(total.count),
        total.bytes ? (["copy", "fill"].includes(total.kind) ? "" : about) + sizeText(total.bytes) : "–",
        about + timeText(secondsOf(total))]))),
      card(["NVTX range", "count", "on the host", "its work on the GPU"], profile.ranges.map((range) => tableRow([
        range.name, fullCount(range.count), about + timeText(secondsOf(range)), about + timeText(secondsOf(range, "device_seconds"))])))));
}

document.title = `${profile.program} · Heddle profile`;
fill(document.getElementById("report"), {}, [
  html("h1", {}, profile.program),
  html("p", { class: "quiet" }, profile.measured
    ? `Heddle profile, measured on ${profile.gpu.title}.`
    : `Heddle profile, as it would run on ${profile.gpu.title}. Counts are exact; ~ marks an estimate.`),
  findingsSection(),
  kernelRows.length > 0 && [html("h2", {}, "Kernels"), html("div", { id: "kernels", class: "card flush" },
    table(["kernel", "launches", "time", ...(profile.measured ? ["each", "grid", "block", "registers"]
      : ["sectors / fewest", "wavefronts / fewest", "active lanes", "occupancy", "bound by (estimated)"])], kernelRows))],
  kernelPanel,
  profile.timeline.length > 0 && timelineSection(),
]);
if (!profile.measured && profile.kernels.length > 0) {
  const first = profile.findings.find((finding) => finding.file);
  chooseKernel(profile.kernels[first?.kernel_index ?? 0], first);
}
