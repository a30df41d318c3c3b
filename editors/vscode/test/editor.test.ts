// Uses the packaged extension as a person would. Screenshots go to screenshots/.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { eventually, Workbench } from "./workbench";

const code = new Workbench();

// If the workspace could choose the server, no test would see a diagnostic.
before(() => code.start({ "amdgpu-analyzer.server.path": "./no-such-server" }));
after(() => code.stop());

function scenario(name: string, file: string, steps: () => Promise<void>): void {
  test(name, async () => {
    try {
      await code.open(file);
      await steps();
    } finally {
      await code.screenshot(name);
    }
  });
}

async function expectErrors(count: number): Promise<void> {
  await eventually(async () =>
    assert.equal(await code.page.locator(".squiggly-error").count(), count),
  );
}

async function expectText(expected: RegExp): Promise<void> {
  await eventually(async () => assert.match(await code.text(), expected));
}

async function expectHover(expected: string): Promise<void> {
  const hover = code.page.locator(".monaco-hover:visible .markdown-hover", { hasText: expected });
  await code.pressUntil(["Control+k", "Control+i"], hover);
}

async function applyAction(title: string): Promise<void> {
  const row = code.page.locator(".action-widget .monaco-list-row.focused", { hasText: title });
  await code.pressUntil(["Control+."], row);
  await code.page.keyboard.press("Enter");
}

async function complete(typed: string, item: string): Promise<void> {
  await code.page.keyboard.press("Control+Shift+Enter");
  await code.page.keyboard.type(typed);
  const row = code.page.locator(".suggest-widget.visible .monaco-list-row.focused", {
    hasText: item,
  });
  await code.pressUntil(["Control+Space"], row);
  await code.page.keyboard.press("Tab");
}

async function rename(name: string): Promise<void> {
  const input = code.page.locator(".rename-box input:visible");
  await code.pressUntil(["F2"], input);
  await input.fill(name);
  await code.page.keyboard.press("Enter");
}

scenario("assembly: squiggle, hover, quick fix and fix all", "saxpy.s", async () => {
  await expectErrors(2);
  await code.status("gfx942 wave64").waitFor();
  await code.page.locator(".codelens-decoration a", { hasText: /8\swaves/ }).waitFor();
  await expectText(/lgkmcnt\(0\).?for s\[4:7\]/);
  await code.goTo(16, 4);
  await expectHover("vmcnt");
  await code.screenshot("assembly hover");
  await applyAction("Insert s_waitcnt vmcnt(1)");
  await expectText(/s_waitcnt vmcnt\(1\).*\n {2}v_mul_f32/);
  await expectErrors(1);
  await code.run("Fix All");
  await expectText(/s_waitcnt vmcnt\(0\).*\n {2}v_add_f32/);
  await expectErrors(0);
});

scenario("assembly: rename and completion", "saxpy.s", async () => {
  await code.status("gfx942").waitFor();
  await code.goTo(3, 7);
  await rename("v_input");
  await expectText(/\.set v_input, 2[\s\S]*v_mul_f32 v4, s8, v\[v_input\]/);
  await code.goTo(23, 3);
  await complete("v_readfirstl", "v_readfirstlane_b32");
  await expectText(/v_readfirstlane_b32/);
});

scenario("MIR: squiggle, hover, quick fix and fix all", "lanes.mir", async () => {
  await expectErrors(2);
  await code.goTo(7, 16);
  await expectHover("wait states");
  await code.screenshot("MIR hover");
  await applyAction("Insert S_NOP 3");
  await expectText(/S_NOP 3.*\n {4}\$sgpr1 = V_READLANE_B32/);
  await expectErrors(1);
  await code.run("Fix All");
  await expectText(/S_NOP 3.*\n {4}\$sgpr3 = V_READLANE_B32/);
  await expectErrors(0);
});

scenario("MIR: rename and completion", "pressure.mir", async () => {
  await code.status("gfx908").waitFor();
  await code.goTo(8, 6);
  await rename("tile");
  await expectText(/%tile:vreg_512[\s\S]*implicit %tile/);
  await code.goTo(12, 5);
  await complete("S_SETPRI", "S_SETPRIO");
  await expectText(/S_SETPRIO/);
});

scenario("fuse to VOPD", "fuse.s", async () => {
  await code.status("gfx1100").waitFor();
  await code.goTo(7, 4);
  await applyAction("Fuse to VOPD");
  await expectText(/v_dual_mul_f32 v0, v4, v9/);
});

scenario("show expansion", "fuse.s", async () => {
  await code.status("gfx1100").waitFor();
  await code.goTo(10, 4);
  await code.run("AMDGPU: Show Expansion");
  await expectText(/v_mov_b32 v12, 0/);
});

scenario("the lens opens the chart, and a click goes to the line", "pressure.mir", async () => {
  await code.page.locator(".codelens-decoration a", { hasText: /7\swaves/ }).click();
  const chart = code.page.frameLocator("iframe.webview").frameLocator("#active-frame");
  await chart.getByText("33 VGPRs", { exact: true }).waitFor();
  await chart.locator("svg text", { hasText: "7 waves" }).waitFor();
  assert.equal(await chart.locator("h2").textContent(), "<b>wide");

  // The six statements have a column each, so this is the fourth.
  const plot = chart.locator("svg");
  const width = (await plot.boundingBox())?.width ?? 0;
  await plot.click({ position: { x: width * 0.55, y: 100 } });
  await code.status("Ln 10, Col 1").waitFor();

  await code.page.locator(".codelens-decoration a", { hasText: "Peak" }).click();
  await code.status("Ln 9,").waitFor();
});

scenario("the status bar sets a target, which outlasts a restart", "untargeted.s", async () => {
  await code.pick(() => code.status("No AMDGPU target").click(), "gfx942", "gfx942");
  await expectErrors(1);
  await eventually(async () =>
    assert.match(code.saved(".vscode/settings.json"), /"amdgpu-analyzer.defaultTarget": ?"gfx942"/),
  );

  await code.pick(() => code.status("gfx942 wave64").click(), "gfx1030", "gfx1030");
  await code.status("gfx1030 wave32").waitFor();

  await code.run("AMDGPU: Restart Server");
  await code.goTo(3, 1);
  await code.page.keyboard.insertText("  s_no_such_instruction\n");
  await expectErrors(2);
  await code.status("gfx1030 wave32").waitFor();
});

scenario("an x86 file draws nothing", "saxpy.s", async () => {
  await expectErrors(2);
  await code.open("x86.s");
  await code.status("Plain Text").waitFor();
  await code.status("wave").waitFor({ state: "detached" });
  await expectErrors(0);
});
