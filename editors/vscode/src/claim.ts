import * as vscode from "vscode";
import { hasSharedExtension, isAmdgpu, LINES_READ } from "./detect";

/** Gives our language to `.s` files that hold AMDGPU code, when they are opened or saved. */
export function claimAssemblyFiles(): vscode.Disposable {
  // A change of language closes and reopens a document. Remembering it lets the user's choice stand.
  const claimed = new WeakSet<vscode.TextDocument>();

  const claim = async (document: vscode.TextDocument): Promise<void> => {
    if (claimed.has(document) || !hasSharedExtension(document.uri.path)) return;
    if (!isAmdgpu(document.getText(new vscode.Range(0, 0, LINES_READ, 0)))) return;
    claimed.add(document);
    await vscode.languages.setTextDocumentLanguage(document, "amdgpu-asm");
  };

  vscode.workspace.textDocuments.forEach(claim);
  return vscode.Disposable.from(
    vscode.workspace.onDidOpenTextDocument(claim),
    vscode.workspace.onDidSaveTextDocument(claim),
  );
}
