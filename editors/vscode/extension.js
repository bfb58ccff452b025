// Starts `thinkaloud lsp`. All that the editor knows of the language, but for colours, comes from it.
const { execFile } = require("node:child_process");
const { existsSync } = require("node:fs");
const { join } = require("node:path");
const { commands, window, workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const IN_VENV =
  process.platform === "win32" ? ".venv/Scripts/thinkaloud.exe" : ".venv/bin/thinkaloud";

let client;

function findCommand() {
  const folders = workspace.isTrusted ? (workspace.workspaceFolders ?? []) : [];
  const local = folders.map((folder) => join(folder.uri.fsPath, IN_VENV)).find(existsSync);
  return workspace.getConfiguration("thinkaloud").get("command") || local || "thinkaloud";
}

// A server with no input leaves at once, and one that cannot start says why.
function trouble(command) {
  return new Promise((resolve) => {
    execFile(command, ["lsp"], (error, _, stderr) => {
      const missing = `${command} was not found. Install it, or set thinkaloud.command.`;
      resolve(error && (error.code === "ENOENT" ? missing : stderr || error.message));
    }).stdin.end();
  });
}

async function restart(fileEvents) {
  await deactivate();
  const command = findCommand();
  const problem = await trouble(command);
  if (problem) {
    window.showErrorMessage(`thinkaloud: ${problem}`);
    return;
  }
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "snlog" }));
  const options = { documentSelector, synchronize: { fileEvents } };
  client = new LanguageClient("thinkaloud", { command, args: ["lsp"] }, options);
  await client.start();
}

function activate(context) {
  const watcher = workspace.createFileSystemWatcher("**/*.{snlog,csv,tsv,bif}");
  let turn = Promise.resolve();
  const again = () => (turn = turn.catch(() => {}).then(() => restart(watcher)));
  context.subscriptions.push(
    watcher,
    commands.registerCommand("thinkaloud.restart", again),
    workspace.onDidGrantWorkspaceTrust(again),
    workspace.onDidChangeConfiguration((e) => e.affectsConfiguration("thinkaloud") && again()),
  );
  return again();
}

async function deactivate() {
  if (client?.isRunning()) await client.stop();
}

module.exports = { activate, deactivate };
