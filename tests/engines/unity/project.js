// Reads what the Unity targets write, as Unity would.
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const standIns = fileURLToPath(new URL('stand_ins', import.meta.url));
export const pipelines = ['urp', 'builtin'];
export const targets = 'unity-urp,unity-builtin';

export const read = (folder, name) => fs.readFileSync(path.join(folder, name), 'utf8');
export const field = (yaml, key) => yaml.match(new RegExp(`^ *${key}: (.*)$`, 'm'))[1];
export const hexField = (yaml, key) => Uint8Array.from(Buffer.from(field(yaml, key), 'hex')).buffer;

/** Writes each pass's program to a file of its own, and gives the files by light mode. */
export function programs(folder, shader) {
  const text = read(folder, shader);
  const shared = [...text.matchAll(/(?:HLSL|CG)INCLUDE([^]*?)END(?:HLSL|CG)/g)].map((match) => match[1]).join('');
  const passes = text.matchAll(/"LightMode" = "(\w+)"[^]*?(?:HLSL|CG)PROGRAM([^]*?)END(?:HLSL|CG)/g);
  fs.mkdirSync(path.join(folder, 'programs'), { recursive: true });
  return Object.fromEntries([...passes].map(([, mode, code]) => {
    const file = path.join(folder, 'programs', `${shader.replace(/[^\w.]/g, '_')}.${mode}.hlsl`);
    fs.writeFileSync(file, (shared + code).replace(/^#pragma.*$/gm, ''));
    return [mode, file];
  }));
}

/** Unity gives FXC its compatibility flag, and DXC the language of 2018. */
export function job(file, stage, defines = {}, compiler = 'fxc') {
  return {
    compiler, file, defines, includes: [standIns], version: 2018,
    entry: stage === 'vs' ? 'RaygraphVertex' : 'Fragment',
    profile: `${stage}_${compiler === 'fxc' ? 5 : 6}_0`,
    flags: compiler === 'fxc' ? ['-Gec'] : [],
  };
}

/** The corners of a mesh asset's triangles. */
export function triangles(folder, asset) {
  const yaml = read(folder, asset);
  const corners = new Float32Array(hexField(yaml, '_typelessdata'));
  return [...new Uint16Array(hexField(yaml, 'm_IndexBuffer'))].map((at) => [...corners.subarray(3 * at, 3 * at + 3)]);
}

export function fileWithGuid(folder, guid) {
  const metas = fs.readdirSync(folder).filter((name) => name.endsWith('.meta'));
  return metas.find((name) => field(read(folder, name), 'guid') === guid)?.slice(0, -'.meta'.length);
}

const linear = (value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);

/** What a new material of this shader holds: the properties' defaults, and the textures that its .meta binds. */
export function material(folder, shader) {
  const properties = read(folder, shader).matchAll(/(\w+) \("[^"]*", (Float|Range\(.*?\)|Vector|Color)\) = \(?([^)\n]*)/g);
  const uniforms = Object.fromEntries([...properties].map(([, name, type, value]) => (
    [name, value.split(',').map(Number).map((part, at) => (type === 'Color' && at < 3 ? linear(part) : part))]
  )));
  const bound = read(folder, `${shader}.meta`).matchAll(/- (\w+): \{fileID: 2800000, guid: (\w+)/g);
  const textures = Object.fromEntries([...bound].map(([, name, guid]) => {
    const yaml = read(folder, fileWithGuid(folder, guid));
    const bytes = hexField(yaml, '_typelessdata');
    const isFloat = field(yaml, 'm_TextureFormat') === '20';
    const texels = isFloat ? new Float32Array(bytes) : Float32Array.from(new Uint8Array(bytes), (byte) => byte / 255);
    return [name, { width: Number(field(yaml, 'm_Width')), height: Number(field(yaml, 'm_Height')), texels }];
  }));
  return { uniforms, textures };
}
