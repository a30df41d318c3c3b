import * as vscode from "vscode";
import type { TargetStatus } from "./protocol";
import { cursor, SECTION, type Server } from "./server";

/** The status bar item that shows and changes the active file's target. */
export class TargetItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem(
    "target",
    vscode.StatusBarAlignment.Right,
    101,
  );
  private readonly statuses = new Map<string, TargetStatus>();
  private readonly subscriptions: vscode.Disposable;

  constructor(private readonly server: Server) {
    this.item.name = "AMDGPU Target";
    this.item.command = `${SECTION}.selectTarget`;
    this.subscriptions = vscode.Disposable.from(
      this.item,
      server.onTarget((status) => {
        this.statuses.set(vscode.Uri.parse(status.uri).toString(), status);
        this.update();
      }),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => {
        this.statuses.delete(uri.toString());
        this.update();
      }),
      vscode.window.onDidChangeActiveTextEditor(() => this.update()),
    );
  }

  async select(): Promise<void> {
    const place = cursor();
    if (!place) return;
    const current = this.statuses.get(place.document.uri.toString())?.target;
    const automatic = { label: "Automatic", description: "What the file or the settings name" };
    const processors = (await this.server.ask("processors", place)).map((label) => ({ label }));
    const choice = await vscode.window.showQuickPick(
      current ? [automatic, ...processors] : processors,
      {
        title: current ? "Target of this file while it is open" : "Target of files that name none",
        placeHolder: current ?? "Processor",
      },
    );
    if (!choice) return;

    if (current) {
      await this.server.setTarget(place.document, choice === automatic ? null : choice.label);
    } else {
      const { Global, Workspace } = vscode.ConfigurationTarget;
      const scope = vscode.workspace.workspaceFolders ? Workspace : Global;
      await vscode.workspace.getConfiguration(SECTION).update("target", choice.label, scope);
    }
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private update(): void {
    const place = cursor();
    const status = place && this.statuses.get(place.document.uri.toString());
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
}
