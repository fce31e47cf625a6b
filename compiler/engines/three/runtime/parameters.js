// One instance's values, under the graph's names, and the uniforms that follow them.
import * as THREE from 'three';
import { madeExact } from './textures.js';

/**
 * @typedef {{ name: string, type: string, default?: number[] }} Parameter
 * @typedef {{ parameter?: string, isFiltered: boolean, texture: THREE.Texture }} Sampler
 * @typedef {Record<string, THREE.IUniform>} Uniforms
 */

/** @type {number | undefined} */
let clockReading;

/** Seconds since the page opened. It stands still within a frame, so that all passes see one shape. */
export function clock() {
  if (clockReading === undefined) {
    clockReading = performance.now() / 1000;
    queueMicrotask(() => (clockReading = undefined));
  }
  return clockReading;
}

/**
 * A uniform that is read when it is needed.
 * @param {() => unknown} get
 * @returns {THREE.IUniform}
 */
export const following = (get) => Object.defineProperty({ value: null }, 'value', { get });

/** @param {any} value @param {number} count */
function numbersOf(value, count) {
  const numbers = value?.toArray?.() ?? value;
  return Array.isArray(numbers) && numbers.length === count && numbers.every(Number.isFinite) ? numbers : undefined;
}

/**
 * By type: what to store for a user's value, or undefined if it is not one.
 * @type {Record<string, (value: any) => unknown>}
 */
const readers = {
  number: (value) => (Number.isFinite(value) ? value : undefined),
  boolean: (value) => (typeof value === 'boolean' ? value : undefined),
  Color: (value) => (['string', 'number'].includes(typeof value) ? new THREE.Color(value) : numbersOf(value, 3) && new THREE.Color().fromArray(value.toArray?.() ?? value)),
  Vector2: (value) => numbersOf(value, 2) && new THREE.Vector2(...value),
  Vector3: (value) => numbersOf(value, 3) && new THREE.Vector3(...value),
  Vector4: (value) => numbersOf(value, 4) && new THREE.Vector4(...value),
  Texture: (value) => (value?.isTexture && !value.isData3DTexture ? value : undefined),
  Data3DTexture: (value) => (value?.isData3DTexture ? value : undefined),
};

/**
 * Follows a texture parameter. A user's texture is read through a copy with the core's settings, and is not changed.
 * @param {Sampler} sampler
 * @param {() => THREE.Texture} get
 * @param {Set<{ dispose(): void }>} owned
 */
function followingTexture(sampler, get, owned) {
  let [source, exact, version] = [sampler.texture, sampler.texture, 0];
  return following(() => {
    const wanted = get();
    if (wanted === sampler.texture || wanted.isRenderTargetTexture) return wanted;
    if (wanted.version === 0) return sampler.texture; // It is still loading.
    if (wanted !== source) {
      if (owned.delete(exact)) exact.dispose();
      [source, exact] = [wanted, madeExact(wanted.clone(), sampler.isFiltered)];
      owned.add(exact);
    } else if (wanted.version !== version) {
      exact.needsUpdate = true;
    }
    version = wanted.version;
    return exact;
  });
}

/**
 * @param {Parameter[]} parameters
 * @param {Sampler[]} samplers
 * @param {Record<string, unknown>} given
 * @param {Set<{ dispose(): void }>} owned Gains what must be disposed of with the instance.
 */
export function bindParameters(parameters, samplers, given, owned) {
  /** @type {Record<string, any>} */
  const values = Object.create(null);
  /** @type {Uniforms} */
  const uniforms = {};
  parameters.forEach(({ name, type, default: numbers }, index) => {
    /** @type {unknown} */
    let stored;
    /** @param {unknown} value */
    const set = (value) => {
      const read = readers[type](value);
      if (read === undefined) throw new TypeError(`raygraph: the parameter ${JSON.stringify(name)} takes a ${type}`);
      stored = read;
    };
    Object.defineProperty(values, name, { enumerable: true, get: () => stored, set });
    if (!numbers) stored = samplers.find((sampler) => sampler.parameter === name)?.texture;
    else set(type === 'boolean' ? numbers[0] !== 0 : type === 'number' ? numbers[0] : numbers);
    if (numbers) uniforms[`rgt_parameter${index}`] = following(() => (type === 'boolean' ? Number(stored) : stored));
  });
  samplers.forEach((sampler, index) => {
    const { parameter, texture } = sampler;
    uniforms[`rgt_sampler${index}`] = parameter ? followingTexture(sampler, () => values[parameter], owned) : { value: texture };
  });
  for (const [name, value] of Object.entries(given)) {
    if (!(name in values)) throw new TypeError(`raygraph: ${JSON.stringify(name)} is not among the parameters ${JSON.stringify(Object.keys(values))}`);
    if (value !== undefined) values[name] = value;
  }
  return { values: Object.seal(values), uniforms };
}
