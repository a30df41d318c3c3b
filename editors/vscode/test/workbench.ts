// Real VS Code on loopback: code-server with the packaged extension, seen through Chromium.

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { type Browser, chromium, type Locator, type Page } from "playwright-core";

const PATIENCE_MILLISECONDS = 60_000;
const ATTEMPT = { timeout: 5000 };

const USER_SETTINGS = {
  "breadcrumbs.enabled": false,
  "chat.disableAIFeatures": true,
  "editor.hover.above": false,
  "editor.minimap.enabled": false,
  "editor.quickSuggestions": { other: "off" },
  "editor.stickyScroll.enabled": false,
  "editor.wordBasedSuggestions": "off",
  "extensions.autoCheckUpdates": false,
  "extensions.autoUpdate": false,
  "files.autoSave": "off",
  "git.enabled": false,
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

/** Repeats an attempt until it stops throwing. */
export async function eventually(attempt: () => Promise<unknown>): Promise<void> {
  const deadline = Date.now() + PATIENCE_MILLISECONDS;
  for (;;) {
    try {
      await attempt();
      return;
    } catch (failure) {
      if (Date.now() > deadline) throw failure;
      await sleep(100);
    }
  }
}

function writeJson(path: string, value: object): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, JSON.stringify(value));
}

async function addressOf(server: ChildProcess): Promise<string> {
  if (!server.stdout) throw new Error("code-server has no output");
  for await (const line of createInterface(server.stdout)) {
    const address = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(line)?.[1];
    if (address) {
      server.stdout.resume();
      return address;
    }
  }
  throw new Error("code-server stopped before it listened");
}

export class Workbench {
  private readonly home = mkdtempSync(join(tmpdir(), "amdgpu-vscode-"));
  private readonly folder = join(this.home, "kernels");
  private server: ChildProcess | undefined;
  private browser: Browser | undefined;
  page!: Page;

  async start(workspaceSettings: object): Promise<void> {
    cpSync(resolve("..", "fixtures"), this.folder, { recursive: true });
    writeJson(join(this.folder, ".vscode", "settings.json"), workspaceSettings);
    writeJson(join(this.home, "data", "User", "settings.json"), USER_SETTINGS);
    const address = await this.startServer();

    this.browser = await chromium.launch({
      executablePath:
        process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
      args: [
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
      ],
    });
    const context = await this.browser.newContext({ viewport: { width: 1280, height: 720 } });
    await context.route(
      (url) => url.hostname !== "127.0.0.1",
      (route) => route.abort(),
    );
    this.page = await context.newPage();
    this.page.setDefaultTimeout(PATIENCE_MILLISECONDS);
    await this.page.goto(`${address}/?folder=${this.folder}`);
    await this.page.getByRole("treeitem", { name: "saxpy.s" }).waitFor();
  }

  async stop(): Promise<void> {
    await this.browser?.close();
    if (this.server?.pid && this.server.exitCode === null) {
      // The launcher is a shell script, so the whole process group has to go.
      process.kill(-this.server.pid, "SIGKILL");
      await once(this.server, "exit");
    }
    rmSync(this.home, { recursive: true, force: true, maxRetries: 10 });
  }

  /** Opens a fixture as the only editor. */
  async open(name: string): Promise<void> {
    await this.page.keyboard.press("Escape");
    const tabs = this.page.locator(".tabs-container .tab");
    for (let count = await tabs.count(); count > 0; count--) {
      await tabs.last().click();
      await this.run("View: Revert and Close Editor");
      await tabs.nth(count - 1).waitFor({ state: "detached" });
    }
    await this.page.getByRole("treeitem", { name }).dblclick();
    await this.page
      .locator(`.monaco-editor.focused[data-uri$="/${name}"] .view-line`)
      .first()
      .waitFor();
  }

  /** Runs a command from the palette. */
  async run(title: string): Promise<void> {
    await this.pick(() => this.page.keyboard.press("F1"), `>${title}`, title);
  }

  /** Opens a quick pick, types, and accepts a row. It closes when anything else takes the focus. */
  async pick(open: () => Promise<void>, typed: string, row: string): Promise<void> {
    await eventually(async () => {
      await open();
      await this.page.locator(".quick-input-box input").fill(typed, ATTEMPT);
      await this.page
        .locator(".quick-input-list .monaco-list-row", { hasText: row })
        .first()
        .click(ATTEMPT);
    });
  }

  /** Both count from 1. */
  async goTo(line: number, column: number): Promise<void> {
    await this.pick(() => this.page.keyboard.press("F1"), `:${line}:${column}`, `line ${line}`);
    await this.status(`Ln ${line}, Col ${column}`).waitFor();
  }

  /** Presses keys until something shows, since a provider may not be registered at the first try. */
  async pressUntil(keys: string[], shown: Locator): Promise<void> {
    await eventually(async () => {
      await this.page.keyboard.press("Escape");
      for (const key of keys) await this.page.keyboard.press(key);
      await shown.first().waitFor(ATTEMPT);
    });
  }

  status(text: string): Locator {
    return this.page.locator(".statusbar-item", { hasText: text });
  }

  /** The visible text of all editors, in order and with any inlay hints. */
  async text(): Promise<string> {
    const lines = await this.page
      .locator(".editor-instance .view-lines > .view-line")
      .evaluateAll((elements) =>
        elements
          .toSorted((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top)
          .map((line) => line.textContent),
      );
    return lines.join("\n").replaceAll("\u00a0", " ");
  }

  saved(name: string): string {
    return readFileSync(join(this.folder, name), "utf8");
  }

  async screenshot(name: string): Promise<void> {
    await this.page.screenshot({ path: join("screenshots", `${name.replace(/\W+/g, "-")}.png`) });
  }

  private startServer(): Promise<string> {
    const program = process.env.CODE_SERVER ?? "code-server";
    const folders = [
      ["--config", join(this.home, "config.yaml")],
      ["--user-data-dir", join(this.home, "data")],
      ["--extensions-dir", join(this.home, "extensions")],
    ].flat();
    const env = {
      ...process.env,
      EXTENSIONS_GALLERY: "{}",
      XDG_CONFIG_HOME: this.home,
      XDG_DATA_HOME: this.home,
    };
    execFileSync(program, [...folders, "--install-extension", "amdgpu-analyzer.vsix"], { env });
    const options = [
      "--bind-addr=127.0.0.1:0",
      "--auth=none",
      "--disable-telemetry",
      "--disable-update-check",
      "--disable-workspace-trust",
      "--disable-proxy",
    ];
    this.server = spawn(program, [...folders, ...options], {
      env,
      detached: true,
      stdio: ["ignore", "pipe", "ignore"],
    });
    return addressOf(this.server);
  }
}
