// Appended to a report. It uses the page as a reader would, and leaves what it saw for the test.
addEventListener("load", async () => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const texts = (selector) => all(selector).map((element) => element.textContent);
  const click = (element) => element.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  const seen = { title: document.title, findings: texts(".finding"), kernels: [], spans: texts(".span title") };
  for (const row of all("#kernels tr[tabindex]")) {
    click(row);
    const lines = {};
    for (const line of all("#source tr[tabindex]")) {
      line.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
      lines[line.dataset.line] = {
        code: line.lastChild.textContent,
        heat: Number(line.style.getPropertyValue("--level")),
        lanes: all("#line .lane rect").map((box) => [box.getAttribute("x"), box.getAttribute("y")]),
      };
    }
    seen.kernels.push({ name: row.firstChild.textContent, lines, points: all("#roofline .point").length });
  }
  const widths = () => all(".span rect").map((bar) => bar.getAttribute("width")).join();
  const before = widths();
  click(document.querySelector("[aria-label='zoom in']"));
  seen.zooms = widths() !== before;
  seen.foreign = all("img, marquee, script:not(body > script)").length + Number("ran" in window);
  seen.notNumbers = /NaN|undefined|Infinity/.test(document.getElementById("report").innerHTML);
  seen.background = getComputedStyle(document.body).backgroundColor;
  seen.requests = performance.getEntriesByType("resource").length;
  document.body.textContent = `SEEN ${encodeURIComponent(JSON.stringify(seen))} SEEN`;
});
