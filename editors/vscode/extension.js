// Starts `rulec lsp`. Colours come from the server too, so there is no second grammar.
const { window, workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = async () => {
  const command = workspace.getConfiguration("rulec").get("command");
  const options = { documentSelector: [{ language: "rulec" }] };
  client = new LanguageClient("rulec", "rulec", { command, args: ["lsp"] }, options);
  try {
    await client.start();
  } catch {
    window.showErrorMessage(`"${command} lsp" did not start. Set rulec.command to rulec's path.`);
  }
};

exports.deactivate = () => (client?.isRunning() ? client.stop() : undefined);
