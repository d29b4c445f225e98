// Print the references that the compiler finds to a seeded sample of the definitions below a folder.
// The arguments are the compiler's package, that folder, and the size of the sample.
const crypto = require("node:crypto");
const path = require("node:path");
const [compiler, below, size] = process.argv.slice(2);
const ts = require(compiler);

const tracked = require("node:child_process").execSync("git ls-files", { encoding: "utf8" }).split("\n");
const top = below.replace(/\/?src$/, "");
const files = tracked.filter((file) => /\.tsx?$/.test(file) && file.startsWith(below));
const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic() {} };
const config = ts.findConfigFile(path.resolve(top), ts.sys.fileExists);
const options = {
  ...ts.getParsedCommandLineOfConfigFile(config, {}, host).options,
  module: ts.ModuleKind.ESNext,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
};
const service = ts.createLanguageService({
  ...ts.sys,
  useCaseSensitiveFileNames: () => true,
  getCompilationSettings: () => options,
  getDefaultLibFileName: ts.getDefaultLibFilePath,
  getScriptFileNames: () => files.map((file) => path.resolve(file)),
  getScriptSnapshot: (file) => ts.ScriptSnapshot.fromString(ts.sys.readFile(file) ?? ""),
  getScriptVersion: () => "0",
});
const program = service.getProgram();
const checker = program.getTypeChecker();

// The declarations at the top of each file, and the members of its classes and interfaces.
const definitions = new Map();
for (const file of files.filter((file) => !/test|\.d\.ts$/.test(file))) {
  const add = (node, prefix) => {
    if (!node.name || !ts.isMemberName(node.name)) return;
    definitions.set(`${file}::${prefix}${node.name.text}`, { file, name: node.name });
    if (ts.isClassDeclaration(node) || ts.isInterfaceDeclaration(node)) {
      node.members.forEach((member) => add(member, `${node.name.text}.`));
    }
  };
  for (const statement of program.getSourceFile(path.resolve(file)).statements) {
    (statement.declarationList?.declarations ?? [statement]).forEach((node) => add(node, ""));
  }
}

const hash = (ref) => crypto.createHash("sha1").update(ref).digest("hex");
const sample = [...definitions.keys()].sort((a, b) => hash(a).localeCompare(hash(b))).slice(0, size);
const answers = sample.map((ref) => {
  const { file, name } = definitions.get(ref);
  const uses = [];
  const unjudged = [];
  for (const found of service.getReferencesAtPosition(path.resolve(file), name.getStart()) ?? []) {
    const source = program.getSourceFile(found.fileName);
    const relative = path.relative(".", found.fileName).replaceAll(path.sep, "/");
    if (!files.includes(relative)) continue;
    const line = source.getLineAndCharacterOfPosition(found.textSpan.start).line + 1;
    const node = ts.getTouchingPropertyName(source, found.textSpan.start);
    (isUse(node) && !isOfRelative(node, name.parent) ? uses : unjudged).push(`${relative}:${line}`);
  }
  return { ref, uses, unjudged, below };
});
console.log(JSON.stringify(answers));

// The compiler also lists declarations, such as an override, closing tags, and links in comments.
function isUse(node) {
  const { parent } = node;
  const declares =
    ts.isClassElement(parent) || ts.isTypeElement(parent) || ts.isVariableDeclaration(parent) ||
    ts.isFunctionDeclaration(parent) || ts.isClassDeclaration(parent) || ts.isModuleDeclaration(parent) ||
    ts.isInterfaceDeclaration(parent) || ts.isTypeAliasDeclaration(parent) || ts.isEnumDeclaration(parent);
  const isProse = ts.findAncestor(node, (each) => ts.isJSDoc(each) || ts.isJsxClosingElement(each));
  return !(declares && parent.name === node) && !isProse;
}

// For a member, it also lists `x.name` where that means an override, a base's or a sibling's.
function isOfRelative(node, declaration) {
  const isMember = ts.isClassElement(declaration) || ts.isTypeElement(declaration);
  if (!isMember || !ts.isPropertyAccessExpression(node.parent)) return false;
  const symbol = checker.getSymbolAtLocation(node);
  const roots = symbol ? checker.getRootSymbols(symbol) : [];
  return !roots.some((root) => root.declarations?.includes(declaration));
}
