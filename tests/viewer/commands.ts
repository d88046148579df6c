// Runs the program that $ORRERY names, with a temporary directory for its files.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { after } from "node:test";

export const projectDirectory = join(import.meta.dirname, "../..");
const outputDirectory = mkdtempSync(join(tmpdir(), "orrery-test-"));
after(() => { rmSync(outputDirectory, { recursive: true }); });

/** Unlike `import`, this also searches $NODE_PATH, where CTest installs the packages. */
export const importPackage: (name: string) => unknown = createRequire(import.meta.url);

/** Returns the path of the first of these programs that is on the PATH. */
export function findProgram(...names: string[]): string {
  const directories = (process.env.PATH ?? "").split(delimiter);
  const path = names.flatMap((name) => directories.map((directory) => join(directory, name))).find(existsSync);
  if (!path) throw new Error(`${names.join(" or ")} is not on the PATH`);
  return path;
}

/** Runs `orrery ARGS -o OUTPUT` in the project's directory, and returns the output's path. */
export function runOrrery(outputName: string, ...args: string[]): string {
  const program = process.env.ORRERY ?? join(projectDirectory, "build/orrery");
  const output = join(outputDirectory, outputName);
  execFileSync(program, [...args, "-o", output], { cwd: projectDirectory, stdio: "pipe" });
  return output;
}

/** Writes an XML scene that contains `nodes`, and returns its path. */
export function writeScene(name: string, nodes: string): string {
  const path = join(outputDirectory, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `<X3D version="4.0"><Scene>${nodes}</Scene></X3D>`);
  return path;
}
