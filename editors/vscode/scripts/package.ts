// Builds amdgpu-analyzer.vsix with the server inside.
//   --server PATH      packs this binary, instead of making a release build
//   --platform NAME    the binary's platform in VS Code's terms, if it is not this machine's

import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { createVSIX } from "@vscode/vsce";
import { buildSync } from "esbuild";

const ROOT = resolve("..", "..");

function buildServer(): string {
  const messages = execFileSync(
    "cargo",
    ["build", "--release", "--locked", "--message-format=json-render-diagnostics"],
    {
      cwd: ROOT,
      encoding: "utf8",
      stdio: ["ignore", "pipe", "inherit"],
      maxBuffer: Number.POSITIVE_INFINITY,
    },
  );
  const artifacts: { executable?: string }[] = messages
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const executable = artifacts.findLast((artifact) => artifact.executable)?.executable;
  if (!executable) throw new Error("cargo built no executable");
  return executable;
}

/** Ours, then that of each package in the bundle. */
function licences(bundled: string[]): string {
  const packages = new Set(
    bundled.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []),
  );
  const theirs = [...packages].flatMap((folder) =>
    readdirSync(folder)
      .filter((name) => /^licen[cs]e/i.test(name))
      .map((name) => `${basename(folder)}:\n\n${readFileSync(join(folder, name), "utf8")}`),
  );
  const ours = ["LICENSE-MIT", "LICENSE-APACHE"].map((name) =>
    readFileSync(join(ROOT, name), "utf8"),
  );
  return [...ours, ...theirs].join("\n");
}

async function main(): Promise<void> {
  const { values } = parseArgs({
    options: { server: { type: "string" }, platform: { type: "string" } },
  });
  const server = values.server ?? buildServer();
  for (const folder of ["dist", "server"]) rmSync(folder, { recursive: true, force: true });
  cpSync(server, join("server", basename(server)), { dereference: true });

  const shared = { bundle: true, minify: true, outdir: "dist" };
  const { metafile } = buildSync({
    ...shared,
    metafile: true,
    entryPoints: ["src/extension.ts"],
    platform: "node",
    external: ["vscode"],
  });
  buildSync({ ...shared, entryPoints: ["webview/chart.ts", "webview/chart.css"] });

  writeFileSync("LICENSE.txt", licences(Object.keys(metafile.inputs)));
  await createVSIX({
    packagePath: "amdgpu-analyzer.vsix",
    target: values.platform ?? `${process.platform}-${process.arch}`,
    dependencies: false,
    allowMissingRepository: true,
  });
}

void main();
