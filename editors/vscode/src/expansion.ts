import * as vscode from "vscode";
import { cursor, type Server } from "./server";

const SCHEME = "amdgpu-expansion";

/** Shows expanded macros in read-only documents. */
export class Expansions implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  private readonly subscriptions = vscode.Disposable.from(
    this.changed,
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, this),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => this.texts.delete(uri.toString())),
  );

  constructor(private readonly server: Server) {}

  /** Expands the macro call or repeat at the cursor, or else the whole file. */
  async show(): Promise<void> {
    const place = cursor();
    const expansion = place && (await this.server.ask("expand", place));
    if (!expansion) {
      void vscode.window.showInformationMessage("There is nothing to expand here.");
      return;
    }
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${expansion.name} (expanded).amdgcn` });
    this.texts.set(uri.toString(), expansion.text);
    this.changed.fire(uri);
    await vscode.window.showTextDocument(uri, {
      viewColumn: vscode.ViewColumn.Beside,
      preserveFocus: true,
    });
  }

  provideTextDocumentContent(uri: vscode.Uri): string | undefined {
    return this.texts.get(uri.toString());
  }

  dispose(): void {
    this.subscriptions.dispose();
  }
}
