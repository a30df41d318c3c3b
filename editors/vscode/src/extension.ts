import * as vscode from "vscode";
import { claimAssemblyFiles } from "./claim";
import { Expansions } from "./expansion";
import { goToPeak, PressureChart } from "./pressure";
import { isOurs, SECTION, Server } from "./server";
import { selectTarget, TargetItem } from "./target";

/** How long the cursor and text must rest before the status bar and the chart follow. */
const SETTLE_MILLISECONDS = 150;

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const server = new Server(context.extensionUri);
  running = server;
  const target = new TargetItem(server);
  const chart = new PressureChart(server, context.extensionUri);
  const expansions = new Expansions(server);

  let timer: NodeJS.Timeout | undefined;
  const refresh = (): void => {
    clearTimeout(timer);
    // A request that a restart overtakes fails, and the next refresh follows it.
    timer = setTimeout(
      () => Promise.allSettled([target.update(), chart.update()]),
      SETTLE_MILLISECONDS,
    );
  };
  const opened = async (document: vscode.TextDocument): Promise<void> => {
    if (isOurs(document)) await server.start();
    refresh();
  };

  const commands = {
    restart: () => server.restart(),
    selectTarget: () => selectTarget(server),
    showExpansion: () => expansions.show(),
    showPressure: (uri?: string, line?: number) => chart.show(uri, line),
    goToPeak: () => goToPeak(server),
  };
  context.subscriptions.push(
    target,
    chart,
    expansions,
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`${SECTION}.${name}`, run),
    ),
    vscode.workspace.onDidOpenTextDocument(opened),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration(`${SECTION}.server`)) await server.restart();
    }),
    vscode.window.onDidChangeActiveTextEditor(refresh),
    vscode.window.onDidChangeTextEditorSelection(refresh),
    vscode.languages.onDidChangeDiagnostics(refresh),
    claimAssemblyFiles(),
    { dispose: () => clearTimeout(timer) },
  );
  vscode.workspace.textDocuments.forEach(opened);
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
