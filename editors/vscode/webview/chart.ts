// Draws live registers along a function, with the counts at which occupancy drops.

import type { Pressure, Sample } from "../src/protocol";

export type ChartMessage = { kind: "ready" } | { kind: "reveal"; line: number };

const BANKS = ["sgprs", "agprs", "vgprs", "vector"] as const;
const BANK_NAMES = { vgprs: "VGPRs", agprs: "AGPRs", sgprs: "SGPRs", vector: "together" };
const MARGIN = { left: 34, right: 74, top: 12, bottom: 24 };
const LABEL_HEIGHT = 14;

/** Converts between data and pixels. Each sample owns one column. */
interface Scale {
  columns: number;
  most: number;
  x(column: number): number;
  y(registers: number): number;
}

const host = acquireVsCodeApi();
const title = document.createElement("h2");
const summary = document.createElement("p");
const readout = document.createElement("p");
const plot = shape("svg", {
  tabindex: 0,
  role: "application",
  "aria-label": "Live registers by line",
});
const marker = shape("rect", { class: "marker" });
readout.ariaLive = "polite";
document.body.append(title, summary, plot, readout);

let pressure: Pressure | null = null;
let selected = 0;

function shape(name: string, attributes: Record<string, string | number>, text = ""): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  element.textContent = text;
  return element;
}

function scaleOf({ samples, steps, peak }: Pressure): Scale {
  const { width, height } = plot.getBoundingClientRect();
  const highest = Math.max(1, ...samples.flatMap((sample) => BANKS.map((bank) => sample[bank])));
  // The step above the peak shows how much room is left.
  const ceilings = steps.map((step) => step.vgprs).filter((vgprs) => vgprs >= peak.vector);
  const most = Math.max(highest, ceilings.length > 0 ? Math.min(...ceilings) : 0);
  return {
    columns: samples.length,
    most,
    x: (column) => MARGIN.left + (column / samples.length) * (width - MARGIN.left - MARGIN.right),
    y: (registers) => MARGIN.top + (1 - registers / most) * (height - MARGIN.top - MARGIN.bottom),
  };
}

function banksInUse({ samples }: Pressure): (typeof BANKS)[number][] {
  const sharesFile = samples.some(({ vector, vgprs, agprs }) => vector > Math.max(vgprs, agprs));
  return BANKS.filter((bank) =>
    bank === "vector" ? sharesFile : samples.some((sample) => sample[bank] > 0),
  );
}

function curves(data: Pressure, { x, y }: Scale): SVGElement[] {
  return banksInUse(data).map((bank) => {
    const stairs = data.samples.map((sample, column) => `V${y(sample[bank])}H${x(column + 1)}`);
    return shape("path", { class: bank, d: `M${x(0)} ${y(0)}${stairs.join("")}V${y(0)}` });
  });
}

function occupancySteps({ steps }: Pressure, { x, y, columns, most }: Scale): SVGElement[] {
  const shapes: SVGElement[] = [];
  let labelled = Number.NEGATIVE_INFINITY;
  for (const { vgprs, waves } of steps.toSorted((a, b) => b.vgprs - a.vgprs)) {
    const level = y(vgprs);
    if (vgprs > most || level - labelled < LABEL_HEIGHT) continue;
    labelled = level;
    shapes.push(
      shape("line", { class: "step", x1: x(0), x2: x(columns), y1: level, y2: level }),
      shape("text", { class: "end", x: x(0) - 6, y: level }, String(vgprs)),
      shape("text", { x: x(columns) + 6, y: level }, waves === 1 ? "1 wave" : `${waves} waves`),
    );
  }
  return shapes;
}

function lineAxis({ samples }: Pressure, { x, y, columns }: Scale): SVGElement[] {
  const label = (sample?: Sample): string => `line ${(sample?.line ?? 0) + 1}`;
  const below = y(0) + LABEL_HEIGHT;
  return [
    shape("line", { class: "axis", x1: x(0), x2: x(columns), y1: y(0), y2: y(0) }),
    shape("text", { x: x(0), y: below }, label(samples[0])),
    shape("text", { class: "end", x: x(columns), y: below }, label(samples.at(-1))),
  ];
}

function select(column: number): void {
  if (!pressure) return;
  const { x, y, columns, most } = scaleOf(pressure);
  selected = Math.max(0, Math.min(columns - 1, column));
  const sample = pressure.samples[selected];
  if (!sample) return;
  const box = {
    x: x(selected),
    y: y(most),
    width: Math.max(2, x(1) - x(0)),
    height: y(0) - y(most),
  };
  for (const [key, value] of Object.entries(box)) marker.setAttribute(key, String(value));
  const counts = banksInUse(pressure)
    .toReversed()
    .map((bank) => {
      const count = document.createElement("span");
      count.className = bank;
      count.textContent = `${sample[bank]} ${BANK_NAMES[bank]}`;
      return count;
    });
  readout.replaceChildren(`Live at line ${sample.line + 1}:`, ...counts);
}

function draw(): void {
  title.textContent = pressure?.function ?? "";
  summary.textContent = pressure?.summary ?? "Put the cursor in a function.";
  plot.replaceChildren();
  readout.replaceChildren();
  if (!pressure) return;
  const scale = scaleOf(pressure);
  plot.append(
    ...occupancySteps(pressure, scale),
    ...curves(pressure, scale),
    ...lineAxis(pressure, scale),
    marker,
  );
  select(selected);
}

function point(event: MouseEvent): void {
  if (!pressure) return;
  const { x } = scaleOf(pressure);
  const offset = event.clientX - plot.getBoundingClientRect().left;
  select(Math.floor((offset - x(0)) / (x(1) - x(0))));
}

function send(message: ChartMessage): void {
  host.postMessage(message);
}

function revealSelected(): void {
  const sample = pressure?.samples[selected];
  if (sample) send({ kind: "reveal", line: sample.line });
}

plot.addEventListener("mousemove", point);
plot.addEventListener("click", (event) => {
  point(event);
  revealSelected();
});
plot.addEventListener("keydown", ({ key }) => {
  if (key === "ArrowLeft") select(selected - 1);
  if (key === "ArrowRight") select(selected + 1);
  if (key === "Enter") revealSelected();
});
window.addEventListener("message", ({ data }: MessageEvent<Pressure | null>) => {
  if (data && JSON.stringify(data) === JSON.stringify(pressure)) return;
  pressure = data;
  selected = data?.samples.findIndex((sample) => sample.line === data.peak.line) ?? 0;
  draw();
});
new ResizeObserver(draw).observe(plot);
send({ kind: "ready" });
