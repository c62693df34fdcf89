// Operations a second against operations a byte of device memory, both logarithmic. Kernels that do no
// floating-point work sit on the left edge, as far below the slope as their traffic is below the bandwidth.
function roofline(chosen, choose) {
  const W = 400, H = 230, LEFT = 44, BOTTOM = H - 32, { bytes_per_second: bandwidth, operations_per_second: peaks } = profile.gpu;
  const placed = profile.kernels.filter((kernel) => kernel.roofline.bytes);
  const decades = (values, low, high) =>
    values.reduce(([from, to], value) => [Math.min(from, Math.floor(Math.log10(value))), Math.max(to, Math.ceil(Math.log10(value)))], [low, high]);
  const [x0, x1] = decades(placed.map((kernel) => kernel.roofline.operations_per_byte || 1), -1, 3);
  const roofs = Object.entries(peaks).filter(([name]) => name === "fp32" || chosen[`${name}_operations`]);
  const placeOf = ({ roofline: { operations_per_byte: along, estimated_bytes_per_second: traffic } }) =>
    [along || 10 ** x0, (along || 10 ** x0) * traffic];
  const rates = placed.map((kernel) => placeOf(kernel)[1]);
  const [y0, y1] = decades([...rates, ...roofs.map(([, peak]) => 1.8 * peak), bandwidth * 10 ** x0], 11, 13);
  const x = (value) => LEFT + ((Math.log10(value) - x0) / (x1 - x0)) * (W - LEFT - 12);
  const y = (value) => BOTTOM - ((Math.log10(value) - y0) / (y1 - y0)) * (BOTTOM - 8);
  const ticks = (from, to) => Array.from({ length: to - from + 1 }, (_, i) => Number(`1e${from + i}`))
    .filter((_, i) => i % Math.ceil((to - from) / 6) === 0);

  const point = (kernel) => svg("circle", {
    class: `point ${kernel === chosen ? "chosen" : ""} ${kernel.roofline.operations ? "" : "edge"}`,
    r: kernel === chosen ? 6 : 4, cx: x(placeOf(kernel)[0]), cy: y(placeOf(kernel)[1]), click: () => choose(kernel),
  }, svg("title", {}, kernel.kernel));
  const { operations_per_byte: intensity, estimated_operations_per_second: rate, estimated_bytes_per_second: traffic } = chosen.roofline;
  return [
    html("h3", {}, "Roofline ", html("span", { class: "quiet" }, "(estimated FLOP/s)")),
    svg("svg", { id: "roofline", viewBox: `0 0 ${W} ${H}`, role: "img", "aria-label": "Roofline" },
      ticks(x0, x1).map((value) => [svg("path", { class: "grid", d: `M${x(value)} 8V${BOTTOM}` }),
        label(x(value), BOTTOM + 13, shortCount(value), "middle")]),
      ticks(y0, y1).map((value) => [svg("path", { class: "grid", d: `M${LEFT} ${y(value)}H${W - 12}` }),
        label(LEFT - 5, y(value) + 4, shortCount(value), "end")]),
      label((LEFT + W) / 2, H - 3, "FLOP per byte of device memory", "middle"),
      roofs.map(([name, peak]) => [
        svg("path", { class: "roof", d: `M${LEFT} ${y(bandwidth * 10 ** x0)}L${x(peak / bandwidth)} ${y(peak)}H${W - 12}` }),
        label(W - 14, y(peak) - 4, `${name} ${shortCount(peak)}`, "end")]),
      placed.filter((kernel) => kernel !== chosen).map(point), placed.includes(chosen) && point(chosen)),
    html("p", { class: "quiet small" },
      intensity ? `${shortCount(intensity)} FLOP a byte, ~${scaled(rate, [" ", " k", " M", " G", " T", " P"])}FLOP/s. ` : intensity === 0 ? "No floating-point work, so it sits on the left edge. " : "",
      `~${sizeText(traffic)}/s, of ${sizeText(bandwidth)}/s.`),
  ];
}
