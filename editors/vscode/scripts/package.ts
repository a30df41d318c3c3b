// Builds amdgpu-analyzer.vsix with the server inside.
//   --server PATH      packs this binary, instead of making a release build
//   --platform NAME    the binary's platform in VS Code's terms, if it is not this machine's

import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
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

async function main(): Promise<void> {
  const { values } = parseArgs({
    options: { server: { type: "string" }, platform: { type: "string" } },
  });
  const server = values.server ?? buildServer();
  for (const folder of ["dist", "server"]) rmSync(folder, { recursive: true, force: true });
  cpSync(server, join("server", basename(server)), { dereference: true });

  const shared = { bundle: true, minify: true, outdir: "dist" };
  buildSync({
    ...shared,
    entryPoints: ["src/extension.ts"],
    platform: "node",
    external: ["vscode"],
  });
  buildSync({ ...shared, entryPoints: ["webview/chart.ts", "webview/chart.css"] });

  const licences = ["LICENSE-MIT", "LICENSE-APACHE"].map((name) =>
    readFileSync(join(ROOT, name), "utf8"),
  );
  writeFileSync("LICENSE.txt", licences.join("\n"));
  await createVSIX({
    packagePath: "amdgpu-analyzer.vsix",
    target: values.platform ?? `${process.platform}-${process.arch}`,
    dependencies: false,
    allowMissingRepository: true,
  });
}

void main();
