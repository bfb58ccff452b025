// The grammar, as VS Code's own tokeniser reads it.
const assert = require("node:assert");
const { readFileSync } = require("node:fs");
const { test } = require("node:test");
const oniguruma = require("vscode-oniguruma");
const { Registry } = require("vscode-textmate");

async function scopes(line) {
  await oniguruma.loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
  const loadGrammar = async () => require("./snlog.tmLanguage.json");
  const registry = new Registry({ onigLib: Promise.resolve(oniguruma), loadGrammar });
  const { tokens } = (await registry.loadGrammar("source.snlog")).tokenizeLine(line);
  const pairs = tokens.map((each) => [line.slice(each.startIndex, each.endIndex), each.scopes[1]]);
  return Object.fromEntries(pairs.filter(([, scope]) => scope));
}

test("each kind of word gets its scope", async () => {
  assert.deepStrictEqual(await scopes('expect unless(Zoë(?x, -2, "a;🦉")) or ~plan-b ; why'), {
    expect: "keyword.control.snlog",
    unless: "support.function.builtin.snlog",
    Zoë: "entity.name.function.snlog",
    "?x": "variable.parameter.snlog",
    "-2": "constant.numeric.snlog",
    '"a;🦉"': "string.quoted.double.snlog",
    or: "keyword.other.logic.snlog",
    "~": "keyword.operator.snlog",
    "plan-b": "meta.symbol.snlog",
    "; why": "comment.line.semicolon.snlog",
  });
});
