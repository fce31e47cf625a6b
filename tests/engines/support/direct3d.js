// Microsoft's shader compilers, and Direct3D 11, under Wine. Each call starts Wine anew, so give it a whole batch.
import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { cache } from './project.js';

/**
 * @typedef {object} Job
 * @property {'fxc' | 'dxc'} compiler
 * @property {string} file
 * @property {string} profile Such as `ps_5_0` for FXC, or `ps_6_0` for DXC.
 * @property {string} [entry] By default `main`.
 * @property {Record<string, string | number>} [defines]
 * @property {string[]} [includes] Folders. Each is also the root of paths such as `/Engine/Common.ush`.
 * @property {2018 | 2021} [version] Of the language, for DXC; by default 2021.
 * @property {string[]} [flags] Any of DXC's; of FXC's, -Od, -O3, -WX, -Gec, -Ges and -Zpr.
 *
 * @typedef {{name: string, offset: number, size: number, isInteger: boolean}} Variable
 * @typedef {{name: string, kind: string, slot: number, size: number, variables: Variable[]}} Resource
 *
 * @typedef {object} Shader
 * @property {Job} job
 * @property {boolean} ok
 * @property {string} messages
 * @property {number} seconds The compiler's own CPU time.
 * @property {Buffer} code
 * @property {Resource[]} resources From FXC: each `buffer`, `texture` and `sampler` that the code uses.
 *
 * @typedef {object} Texture
 * @property {number} width
 * @property {number} height
 * @property {Float32Array} texels RGBA, from the top row.
 *
 * @typedef {object} Pass Resources go by their names in HLSL.
 * @property {Shader} vertex From FXC.
 * @property {Shader} pixel
 * @property {Record<string, ArrayBufferView>} [buffers] Whole constant buffers.
 * @property {Record<string, number | number[]>} [uniforms] Variables of any buffer, as they lie in memory: a matrix
 *   goes column by column, and an array's items start 4 numbers apart. What is not given is 0.
 * @property {Record<string, Texture>} [textures] One that is not given is a texel of 0.
 * @property {Record<string, {linear?: boolean, repeat?: boolean}>} [samplers] By default nearest, and clamped.
 * @property {Record<string, number[][]>} [attributes] A list of triangles' corners, by semantic.
 * @property {number} [count] Of vertices, without attributes; by default 3.
 * @property {keyof typeof culls} [cull] By default `back`.
 * @property {boolean} [frontIsAnticlockwise]
 * @property {boolean} [depthClip] By default true.
 * @property {keyof typeof comparisons} [depthTest] By default `always`.
 * @property {boolean} [depthWrite] By default true.
 * @property {keyof typeof blends} [blend] By default `replace`.
 *
 * @typedef {{width: number, height: number, passes: Pass[], clearDepth?: number, clearColor?: number[]}} Frame
 * @typedef {Texture & {depth: Float32Array}} Drawn
 * @typedef {(string | number)[]} Command
 */

const culls = { none: 1, front: 2, back: 3 };
const comparisons = { less: 2, equal: 3, lessEqual: 4, greater: 5, greaterEqual: 7, always: 8 };
const blends = { replace: [2, 1, 2, 1], premultiplied: [2, 6, 2, 6], alpha: [5, 6, 2, 6], multiply: [9, 1, 1, 2] };

const sources = fileURLToPath(new URL('direct3d', import.meta.url));
const freshPrefix = path.join(cache, 'wine');

/** @param {string} prefix */
function wineEnvironment(prefix) {
  const overrides = 'mscoree,mshtml,winemenubuilder.exe=;d3dcompiler_47=n';
  const wine = { WINEPREFIX: prefix, WINEDEBUG: '-all', WINEDLLOVERRIDES: overrides };
  return { ...process.env, ...wine, DISPLAY: '', LC_ALL: 'C.UTF-8' };
}

function builtTool() {
  const hash = createHash('sha256');
  for (const name of fs.readdirSync(sources)) hash.update(fs.readFileSync(path.join(sources, name)));
  const folder = path.join(cache, `direct3d-${hash.digest('hex').slice(0, 12)}`);
  execFileSync(path.join(sources, 'setup.sh'), [folder], { env: wineEnvironment(freshPrefix) });
  return path.join(folder, 'tool.exe');
}

/** One run of the tool, in a folder and a Wine prefix of its own: a prefix can serve only one X server. */
class Run {
  tool = builtTool();
  folder = fs.mkdtempSync(path.join(cache, 'direct3d-run-'));
  saved = 0;

  /** @param {NodeJS.ArrayBufferView} bytes */
  save(bytes) {
    const name = `input${this.saved++}`;
    fs.writeFileSync(path.join(this.folder, name), bytes);
    return name;
  }

  /** @param {string} name */
  load(name) {
    const file = path.join(this.folder, name);
    return fs.existsSync(file) ? fs.readFileSync(file) : Buffer.alloc(0);
  }

  /**
   * @template T
   * @param {Command[]} commands
   * @param {string[]} launcher
   * @param {() => T} collect
   */
  finish(commands, launcher, collect) {
    const prefix = path.join(this.folder, 'wine');
    const options = { cwd: this.folder, env: wineEnvironment(prefix) };
    const log = fs.openSync(path.join(this.folder, 'log'), 'w');
    try {
      execFileSync('cp', ['--archive', '--link', freshPrefix, prefix]);
      fs.writeFileSync(path.join(this.folder, 'commands'), commands.map((fields) => `${fields.join('\t')}\n`).join(''));
      const [program, ...args] = [...launcher, 'wine', this.tool];
      const { status, error } = spawnSync(program, args, { ...options, stdio: ['ignore', log, log], timeout: 900e3 });
      if (status !== 0) throw new Error(`The Direct3D tool failed (${error ?? status}): ${this.load('log')}`);
      return collect();
    } finally {
      fs.closeSync(log);
      spawnSync('wineserver', ['--kill'], options);
      fs.rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
    }
  }
}

/** @param {string} file */
const windowsPath = (file) => `Z:${path.resolve(file)}`;

/**
 * Compiles each job, whether or not it succeeds.
 * @param {Job[]} jobs
 * @returns {Shader[]}
 */
export function tryHlsl(jobs) {
  const commands = jobs.map((job, index) => [
    job.compiler, index, windowsPath(job.file), job.entry ?? 'main', job.profile,
    ...Object.entries(job.defines ?? {}).map(([name, value]) => `-D${name}=${value}`),
    ...(job.includes ?? []).map((folder) => `-I${windowsPath(folder)}`),
    ...(job.compiler === 'dxc' ? ['-HV', job.version ?? 2021] : []),
    ...(job.flags ?? []),
  ]);
  const run = new Run();
  return run.finish(commands, [], () => jobs.map((job, index) => {
    const code = run.load(`${index}.code`);
    const messages = run.load(`${index}.messages`).toString().replaceAll('\0', '');
    const seconds = Number(run.load(`${index}.seconds`).toString());
    const resources = JSON.parse(run.load(`${index}.layout`).toString() || '[]');
    return { job, ok: code.length > 0, messages, seconds, code, resources };
  }));
}

/**
 * Compiles each job, and throws with the messages of those that fail.
 * @param {Job[]} jobs
 */
export function compileHlsl(jobs) {
  const shaders = tryHlsl(jobs);
  const failures = shaders.filter(({ ok }) => !ok).map(({ job, messages }) => `${JSON.stringify(job)}\n${messages}`);
  if (failures.length > 0) throw new Error(failures.join('\n'));
  return shaders;
}

/**
 * @param {Resource} buffer
 * @param {Pass} pass
 */
function constants({ name, size, variables }, { buffers = {}, uniforms = {} }) {
  const bytes = Buffer.alloc(size);
  const whole = buffers[name];
  if (whole) bytes.set(new Uint8Array(whole.buffer, whole.byteOffset, whole.byteLength));
  for (const variable of variables) {
    const numbers = [uniforms[variable.name] ?? []].flat();
    if (4 * numbers.length > variable.size) throw new Error(`${variable.name} has only ${variable.size} bytes`);
    bytes.set(new Uint8Array((variable.isInteger ? Int32Array : Float32Array).from(numbers).buffer), variable.offset);
  }
  return bytes;
}

/**
 * @param {Run} run
 * @param {Pass} pass
 * @param {'vertex' | 'pixel'} stage
 * @returns {Command[]}
 */
function bindings(run, pass, stage) {
  return pass[stage].resources.map((resource) => {
    const start = [resource.kind, stage, resource.slot];
    if (resource.kind === 'buffer') return [...start, run.save(constants(resource, pass))];
    if (resource.kind === 'sampler') {
      const { linear, repeat } = pass.samplers?.[resource.name] ?? {};
      return [...start, linear ? 0x15 : 0, repeat ? 1 : 3];
    }
    const { width = 1, height = 1, texels = new Float32Array(4) } = pass.textures?.[resource.name] ?? {};
    if (texels.length !== 4 * width * height) throw new Error(`${resource.name} is not ${width} by ${height} texels`);
    return [...start, run.save(texels), width, height];
  });
}

/**
 * @param {Run} run
 * @param {Pass} pass
 * @returns {Command[]}
 */
function geometry(run, { attributes, count = 3 }) {
  if (!attributes) return [['triangles', count]];
  const lists = Object.values(attributes);
  const floats = Float32Array.from(lists[0].flatMap((_, vertex) => lists.flatMap((list) => list[vertex])));
  const layout = Object.entries(attributes).flatMap(([semantic, list]) => [
    semantic.replace(/\d+$/, ''), semantic.match(/\d+$/)?.[0] ?? 0, list[0].length,
  ]);
  return [['vertices', run.save(floats), ...layout], ['triangles', lists[0].length]];
}

/**
 * Draws each frame's passes into one float colour and depth target. By default those start as 0 and 1.
 * @param {Frame[]} frames
 * @returns {Drawn[]}
 */
export function drawDirect3d(frames) {
  const run = new Run();
  const commands = frames.flatMap(({ width, height, passes, clearDepth = 1, clearColor = [0, 0, 0, 0] }, index) => [
    ['target', width, height, clearDepth, ...clearColor],
    ...passes.flatMap((pass) => [
      ['shaders', run.save(pass.vertex.code), run.save(pass.pixel.code)],
      ...bindings(run, pass, 'vertex'),
      ...bindings(run, pass, 'pixel'),
      ['raster', culls[pass.cull ?? 'back'], Number(pass.frontIsAnticlockwise ?? 0), Number(pass.depthClip ?? 1)],
      ['depth', comparisons[pass.depthTest ?? 'always'], Number(pass.depthWrite ?? 1)],
      ['blend', ...blends[pass.blend ?? 'replace']],
      ...geometry(run, pass),
    ]),
    ['read', index],
  ]);
  /** @param {string} name */
  const floats = (name) => new Float32Array(Uint8Array.from(run.load(name)).buffer);
  return run.finish(commands, ['xvfb-run', '--auto-servernum'], () => frames.map(({ width, height }, index) => (
    { width, height, texels: floats(`${index}.color`), depth: floats(`${index}.depth`) }
  )));
}
