import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import type { ChartMessage } from "../webview/chart";
import type { Pressure } from "./protocol";
import { cursor, type Place, type Server } from "./server";

export async function goToPeak(server: Server): Promise<void> {
  const place = cursor();
  const pressure = place && (await pressureAt(server, place));
  if (pressure) await reveal(place.document, pressure.peak.line);
}

/** The chart of one function's register pressure. */
export class PressureChart implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private place: Place | undefined;

  constructor(
    private readonly server: Server,
    private readonly extension: vscode.Uri,
  ) {}

  /** A code lens passes its function's place. The command palette passes nothing. */
  async show(uri?: string, line = 0): Promise<void> {
    const place = uri
      ? {
          document: await vscode.workspace.openTextDocument(vscode.Uri.parse(uri)),
          position: new vscode.Position(line, 0),
        }
      : cursor();
    if (!place || !(await pressureAt(this.server, place))) return;
    this.place = place;
    this.panel ??= this.createPanel();
    this.panel.reveal(undefined, true);
    await this.draw();
  }

  /** Follows the cursor to another function, and the text through edits. */
  async update(): Promise<void> {
    if (!this.panel?.visible) return;
    this.place = cursor() ?? this.place;
    await this.draw();
  }

  dispose(): void {
    this.panel?.dispose();
  }

  private async draw(): Promise<void> {
    const place = this.place;
    if (!place || place.document.isClosed) return;
    const pressure = await this.server.ask("pressure", place);
    if (place === this.place) await this.panel?.webview.postMessage(pressure);
  }

  private createPanel(): vscode.WebviewPanel {
    const assets = vscode.Uri.joinPath(this.extension, "dist");
    const panel = vscode.window.createWebviewPanel(
      "amdgpu-pressure",
      "Register Pressure",
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
      { enableScripts: true, enableForms: false, localResourceRoots: [assets] },
    );
    panel.webview.onDidReceiveMessage(async (message: ChartMessage) => {
      if (message.kind === "ready") await this.draw();
      else if (this.place) await reveal(this.place.document, message.line);
    });
    panel.onDidDispose(() => {
      this.panel = undefined;
    });
    panel.webview.html = page(panel.webview, assets);
    return panel;
  }
}

async function pressureAt(server: Server, place: Place): Promise<Pressure | null> {
  const pressure = await server.ask("pressure", place);
  if (!pressure)
    void vscode.window.showInformationMessage(
      "Register pressure needs a target and a function with code.",
    );
  return pressure;
}

async function reveal(document: vscode.TextDocument, line: number): Promise<void> {
  const shown = vscode.window.visibleTextEditors.find((editor) => editor.document === document);
  await vscode.window.showTextDocument(document, {
    viewColumn: shown?.viewColumn ?? vscode.ViewColumn.One,
    selection: new vscode.Range(line, 0, line, 0),
  });
}

/** The page holds no text from the user's file: that arrives in messages, and is set as text. */
function page(webview: vscode.Webview, assets: vscode.Uri): string {
  const nonce = randomUUID();
  const asset = (name: string): vscode.Uri =>
    webview.asWebviewUri(vscode.Uri.joinPath(assets, name));
  const policy = `default-src 'none'; base-uri 'none'; form-action 'none'; style-src ${webview.cspSource}; script-src 'nonce-${nonce}'`;
  return `<!DOCTYPE html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta http-equiv="Content-Security-Policy" content="${policy}">
  <title>Register Pressure</title>
  <link rel="stylesheet" href="${asset("chart.css")}">
</head>
<body><script nonce="${nonce}" src="${asset("chart.js")}"></script></body>
</html>`;
}
