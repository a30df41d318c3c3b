import * as vscode from "vscode";
import { cursor, SECTION, type Server } from "./server";

/** The status bar item that shows the active file's target. */
export class TargetItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem(
    "target",
    vscode.StatusBarAlignment.Right,
    101,
  );

  constructor(private readonly server: Server) {
    this.item.name = "AMDGPU Target";
    this.item.command = `${SECTION}.selectTarget`;
  }

  async update(): Promise<void> {
    const place = cursor();
    const status = place && (await this.server.ask("status", place));
    if (place?.document !== cursor()?.document) return;
    if (!status) {
      this.item.hide();
      return;
    }
    const warning = new vscode.ThemeColor("statusBarItem.warningBackground");
    this.item.backgroundColor = status.target ? undefined : warning;
    this.item.text = status.target
      ? `$(chip) ${status.target} wave${status.waveSize}`
      : "$(warning) No AMDGPU target";
    this.item.tooltip = status.target
      ? "Select the AMDGPU target"
      : "Select a target to have this file checked";
    this.item.show();
  }

  dispose(): void {
    this.item.dispose();
  }
}

export async function selectTarget(server: Server): Promise<void> {
  const place = cursor();
  const status = place && (await server.ask("status", place));
  if (!status) return;

  // A choice for a file that names no target must leave alone the files that name theirs.
  const overrides = status.target !== null && !status.isDefault;
  const reset = { label: "Automatic", description: "Use the target that each file names" };
  const choice = await vscode.window.showQuickPick(
    [reset, ...status.processors.map((label) => ({ label }))],
    {
      title: overrides
        ? "Target of all files, whatever they name"
        : "Target of files that name none",
      placeHolder: status.target ?? "Processor",
    },
  );
  if (!choice) return;

  const key = overrides ? "target" : "defaultTarget";
  const { Global, Workspace } = vscode.ConfigurationTarget;
  const scope = vscode.workspace.workspaceFolders ? Workspace : Global;
  await vscode.workspace
    .getConfiguration(SECTION)
    .update(key, choice === reset ? undefined : choice.label, scope);
}
