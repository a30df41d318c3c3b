import * as vscode from "vscode";
import { type InitializeParams, LanguageClient } from "vscode-languageclient/node";
import type { Answers } from "./protocol";

export const SECTION = "amdgpu-analyzer";

const DOCUMENTS = ["amdgpu-asm", "llvm-mir"].flatMap((language) =>
  ["file", "untitled"].map((scheme) => ({ language, scheme })),
);

export function isOurs(document: vscode.TextDocument): boolean {
  return vscode.languages.match(DOCUMENTS, document) > 0;
}

/** A position in a document. */
export interface Place {
  document: vscode.TextDocument;
  position: vscode.Position;
}

export function cursor(): Place | undefined {
  const editor = vscode.window.activeTextEditor;
  if (!editor || !isOurs(editor.document)) return undefined;
  return { document: editor.document, position: editor.selection.active };
}

class Client extends LanguageClient {
  protected override fillInitializeParams(params: InitializeParams): void {
    super.fillInitializeParams(params);
    params.capabilities.experimental = {
      commands: [`${SECTION}.showPressure`],
    };
  }
}

/** The language server. It starts with the first document that needs it. */
export class Server {
  private client: Promise<LanguageClient> | undefined;
  private readonly log = vscode.window.createOutputChannel("AMDGPU Analyzer", { log: true });

  constructor(private readonly extension: vscode.Uri) {}

  start(): Promise<LanguageClient> {
    this.client ??= this.launch();
    return this.client;
  }

  async stop(): Promise<void> {
    const stopping = this.client;
    this.client = undefined;
    // The client has already told the user why a server did not start.
    const client = await stopping?.catch(() => undefined);
    await client?.dispose();
  }

  async restart(): Promise<void> {
    await this.stop();
    await this.start();
  }

  async ask<Method extends keyof Answers>(method: Method, at: Place): Promise<Answers[Method]> {
    const client = await this.start();
    const params = client.code2ProtocolConverter.asTextDocumentPositionParams(
      at.document,
      at.position,
    );
    return client.sendRequest(`${SECTION}/${method}`, params);
  }

  private async launch(): Promise<LanguageClient> {
    const settings = vscode.workspace.getConfiguration(SECTION);
    const program = process.platform === "win32" ? `${SECTION}.exe` : SECTION;
    const bundled = vscode.Uri.joinPath(this.extension, "server", program).fsPath;
    const client = new Client(
      SECTION,
      "AMDGPU Analyzer",
      {
        command: settings.get<string>("server.path") || bundled,
        args: ["server"],
        // In the workspace's folder, a relative `server.path` could name one of its files.
        options: { cwd: this.extension.fsPath },
      },
      {
        documentSelector: DOCUMENTS,
        outputChannel: this.log,
        initializationOptions: settings,
        synchronize: { configurationSection: SECTION },
      },
    );
    await client.start();
    return client;
  }
}
