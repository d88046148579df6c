// Usage: node bundle.ts DIRECTORY
//
// Writes DIRECTORY/player.html: page.html with the style sheet, the modules and three.js inlined.
// DIRECTORY/node_modules must contain the packages of ../package.json.
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";

import type * as Esbuild from "esbuild";

const sourceDirectory = join(import.meta.dirname, "..");
const outputDirectory = resolve(process.argv[2]);
const esbuild = createRequire(join(outputDirectory, "package.json"))("esbuild") as typeof Esbuild;

function bundleFile(name: string): string {
  const { outputFiles } = esbuild.buildSync({
    entryPoints: [join(sourceDirectory, name)],
    // An alias resolves from the working directory, not from a node_modules above the sources.
    absWorkingDir: outputDirectory,
    alias: { three: "three" },
    bundle: true,
    charset: "utf8",
    format: "esm",
    minify: true,
    write: false,
  });
  return outputFiles[0].text;
}

const license = readFileSync(join(outputDirectory, "node_modules/three/LICENSE"), "utf8");
const page = readFileSync(join(sourceDirectory, "page.html"), "utf8")
  .replace("@STYLE@", () => bundleFile("page.css"))
  .replace("@SCRIPT@", () => `${bundleFile("main.ts")}/* three.js\n\n${license}*/`);
writeFileSync(join(outputDirectory, "player.html"), page);
