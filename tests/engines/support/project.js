// The built program, and the places where engine tests keep things.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../../..', import.meta.url));
const program = process.env.RAYGRAPH ?? path.join(root, 'build/bin/raygraph');

/** For downloads and built tools, which later runs reuse. */
export const cache = path.join(root, 'out/cache');

/**
 * An empty folder under out/engines, which stays after the run so that its pictures can be looked at.
 * @param {string} name
 */
export function workFolder(name) {
  const folder = path.join(root, 'out/engines', name);
  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(folder, { recursive: true });
  return folder;
}

/**
 * Runs raygraph and gives its standard output. Throws with its messages if it fails.
 * @param {string[]} args
 */
export function raygraph(...args) {
  return execFileSync(program, args, { encoding: 'utf8', stdio: 'pipe' });
}

/**
 * Saves a graph in a folder, and compiles it there.
 * @param {string} folder
 * @param {string} name
 * @param {object} graph All of it but the format's version.
 * @param {string} target
 * @param {string[]} options
 */
export function compile(folder, name, graph, target, ...options) {
  const file = path.join(folder, `${name}.json`);
  fs.writeFileSync(file, JSON.stringify({ raygraph: 1, ...graph }));
  raygraph('compile', file, '-t', target, '-o', folder, ...options);
  return file;
}
