// Lists the imports that a manifest removes or renames, in a folder of routines. It knows only named imports.

import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";

/** @type {typeof import("typescript")} */
const ts = createRequire(import.meta.url)("typescript");

const [manifest, folder] = process.argv.slice(2);
const { removedExports, renamedExports } = JSON.parse(readFileSync(manifest, "utf8"));
const findings = [];
for (const routine of readdirSync(folder)) {
  const source = ts.createSourceFile("routine.ts", readFileSync(`${folder}/${routine}/routine.ts`, "utf8"), ts.ScriptTarget.Latest);
  for (const statement of source.statements) {
    if (!ts.isImportDeclaration(statement) || statement.moduleSpecifier.getText(source) !== '"clearings"') continue;
    const bindings = statement.importClause?.namedBindings;
    for (const element of bindings && ts.isNamedImports(bindings) ? bindings.elements : []) {
      const name = (element.propertyName ?? element.name).text;
      const kind = name in renamedExports ? "rename-export" : removedExports.includes(name) && "removed-export";
      if (kind) findings.push(`${kind} ${routine} ${source.getLineAndCharacterOfPosition(element.getStart(source)).line + 1} ${name}`);
    }
  }
}
console.log(JSON.stringify(findings.sort()));
