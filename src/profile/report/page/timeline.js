// A row for each stream and thread. Dragging across it zooms in.
function timeline() {
  const LEFT = 150, HEIGHT = 22, AXIS = 24, rows = profile.timeline, picture = svg("svg", { class: "timeline", height: AXIS + rows.length * HEIGHT + 6 });
  const bars = rows.flatMap((row) => row.bars);
  const whole = [bars.reduce((least, bar) => Math.min(least, bar[2]), Infinity), secondsOf(profile)];
  // It opens on the device's work, and leaves out the program's start.
  const firstWork = bars.reduce((least, bar) => (bar[1] === "nvtx" ? least : Math.min(least, bar[2])), Infinity);
  let from = firstWork < whole[1] ? Math.max(firstWork - (whole[1] - firstWork) / 50, whole[0]) : whole[0];
  let to = whole[1], pressed = null;
  const width = () => Math.max(picture.clientWidth - LEFT - 12, 50);
  const x = (time) => LEFT + ((time - from) / (to - from || 1)) * width();
  const pointed = (event) => from + ((event.clientX - picture.getBoundingClientRect().left - LEFT) / width()) * (to - from);
  const clipped = (text, pixels) => (text.length * 6.5 <= pixels ? text : pixels > 26 ? `${text.slice(0, pixels / 6.5 - 1)}…` : "");

  function drawRow(row, index) {
    const y = AXIS + index * HEIGHT, drawn = [];
    let last = -Infinity;
    for (const [name, category, start, end, count, bytes] of row.bars) {
      const left = Math.max(x(start), LEFT), right = Math.min(x(end), LEFT + width());
      if (right < left || (left >= last - 1 && right <= last)) continue;
      last = Math.max(right, left + 1);
      drawn.push(svg("g", { class: `span ${category}` },
        svg("title", {}, `${name}${count > 1 ? ` (${fullCount(count)} together)` : ""}\n${about}${timeText(end - start)}${bytes ? `, ${sizeText(bytes)}` : ""}`),
        svg("rect", { x: left, y: y + 2, width: Math.max(right - left - 0.5, 1.5), height: HEIGHT - 4, rx: 2 }),
        right - left > 26 && label(left + 4, y + 15, clipped(name, right - left - 6))));
    }
    const isFirst = rows[index - 1]?.title !== row.title;
    return [isFirst && svg("text", { x: 14, y: y + 15 }, svg("title", {}, row.title), clipped(row.title, LEFT - 18)), ...drawn];
  }

  function draw() {
    const rough = ((to - from) * 110) / width(), unit = 10 ** Math.floor(Math.log10(rough));
    const step = unit * [1, 2, 5, 10].find((times) => times * unit >= rough), ticks = [];
    for (let n = 0; step > 0 && from + n * step < to - step / 2; ++n) {
      const at = x(from + n * step);
      ticks.push(svg("path", { class: "grid", d: `M${at} 6V${AXIS + rows.length * HEIGHT}` }),
        label(at + 4, 16, n ? `+${timeText(n * step)}` : about + timeText(from)));
    }
    picture.replaceChildren();
    fill(picture, {}, [ticks, ...rows.map(drawRow), selection]);
  }

  function show(start, end) {
    if (end - start > 1e-8) [from, to] = [Math.max(start, whole[0]), Math.min(end, whole[1])];
    selection.setAttribute("width", 0);
    draw();
  }

  const selection = svg("rect", { class: "selection", y: 0, height: "100%", width: 0 });
  const dragged = (event) => [pressed, Math.min(Math.max(pointed(event), from), to)].sort((a, b) => a - b);
  fill(picture, {
    pointerdown: (event) => { pressed = Math.max(pointed(event), from); },
    pointermove: (event) => {
      if (pressed === null) return;
      const [start, end] = dragged(event).map(x);
      fill(selection, { x: start, width: end - start }, []);
    },
  }, []);
  addEventListener("pointerup", (event) => {
    if (pressed === null) return;
    const [start, end] = dragged(event);
    pressed = null;
    show(...(x(end) - x(start) > 4 ? [start, end] : [from, to]));
  });
  addEventListener("resize", draw);
  queueMicrotask(draw);
  const button = (text, name, action) => html("button", { "aria-label": name, click: action }, text);
  const pan = (sign) => {
    const shift = sign * Math.min((to - from) / 2, sign < 0 ? from - whole[0] : whole[1] - to);
    show(from + shift, to + shift);
  };
  const zoom = (part) => show(from + part * (to - from), to - part * (to - from));
  return html("div", { class: "card flush", style: "margin-bottom: 12px" },
    html("div", { class: "toolbar" },
      html("span", { class: "quiet small" }, "Drag to zoom. heddle profile --trace FILE writes all of it for Perfetto."),
      button("←", "earlier", () => pan(-1)), button("→", "later", () => pan(1)), button("+", "zoom in", () => zoom(0.25)),
      button("−", "zoom out", () => zoom(-0.5)), button("All", "show all", () => show(...whole))),
    picture);
}
