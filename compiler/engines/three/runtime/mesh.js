// One instance of a graph. It draws the graph's first pass itself, and the others as its children.
import * as THREE from 'three';
import { boxGeometry } from './cage.js';
import { drawEffect } from './effects.js';
import { bindParameters, clock, following } from './parameters.js';
import { depthMaterial, shadowRadius, solidMaterial } from './solid.js';

/** @import { Pass } from './cage.js' */
/** @import { Effect, Shape } from './effects.js' */
/** @import { Parameter, Sampler, Uniforms } from './parameters.js' */
/**
 * @typedef {{ name: string, isLit: boolean, parameters: Parameter[], samplers: Sampler[], passes: Record<string, Pass> }} Graph
 * @typedef {Shape & { parameters?: Record<string, unknown>, time?: number | null }} Options
 */

const optionNames = ['parameters', 'time', 'geometry', 'surface', 'fullScreen'];

export class GraphMesh extends THREE.Mesh {
  /** @type {Record<string, THREE.Mesh>} */
  passes = {};
  /** @type {THREE.Material | undefined} */
  depthMaterial;
  frame = 0;
  /** @type {Set<{ dispose(): void }>} */
  #owned = new Set();
  #graph;
  #options;
  #values;

  /**
   * @param {Graph} graph
   * @param {Options} options
   */
  constructor(graph, options) {
    super();
    const unknown = Object.keys(options).find((name) => !optionNames.includes(name));
    if (unknown) throw new TypeError(`raygraph: "${unknown}" is not among the options ${optionNames.join(', ')}`);
    if (options.surface && !graph.passes.water && !graph.passes.caustics) throw new TypeError('raygraph: "surface" needs a graph with water or caustics');
    const { values, uniforms } = bindParameters(graph.parameters, graph.samplers, options.parameters ?? {}, this.#owned);
    this.#graph = graph;
    this.#options = options;
    this.#values = values;
    this.name = graph.name;
    this.time = options.time ?? null;
    uniforms.rgt_clock = following(() => {
      const time = this.time ?? clock();
      return [time, time - Math.fround(time), this.frame];
    });
    Object.entries(graph.passes).forEach(([name, pass], index) => {
      const mesh = (this.passes[name] = index === 0 ? this : new THREE.Mesh());
      const shape = index === 0 ? options : { ...options, geometry: undefined };
      if (name === 'solid') this.#drawSolid(pass, uniforms);
      else drawEffect(mesh, /** @type {Effect} */ (name), pass, uniforms, shape, this.#owned);
      if (mesh !== this) this.add(mesh);
    });
  }

  get parameters() {
    return this.#values;
  }

  /**
   * @param {Pass} pass
   * @param {Uniforms} uniforms
   */
  #drawSolid(pass, uniforms) {
    const radius = { value: 1 };
    this.geometry = this.#options.geometry ?? boxGeometry(/** @type {number[]} */ (pass.box));
    this.material = solidMaterial(pass, uniforms, this.#graph.isLit);
    this.depthMaterial = depthMaterial(pass, uniforms);
    this.customDepthMaterial = this.customDistanceMaterial = depthMaterial(pass, uniforms, radius);
    /** @type {THREE.Object3D['onBeforeShadow']} */
    this.onBeforeShadow = (_renderer, _object, _camera, shadowCamera) => {
      radius.value = shadowRadius(this, shadowCamera);
    };
    this.castShadow = this.receiveShadow = true;
    this.#owned.add(this.material).add(this.depthMaterial).add(this.customDepthMaterial);
    if (!this.#options.geometry) this.#owned.add(this.geometry);
  }

  /**
   * The copy has its own parameters and materials.
   * @returns {this}
   */
  clone(recursive = true) {
    const copy = new GraphMesh(this.#graph, { ...this.#options, parameters: this.#values, time: this.time });
    for (const [name, pass] of Object.entries(this.passes)) {
      THREE.Object3D.prototype.copy.call(copy.passes[name], pass, false);
      const [from, to] = /** @type {THREE.Material[]} */ ([pass.material, copy.passes[name].material]);
      to.copy(from).defines = from.defines;
    }
    const passes = /** @type {THREE.Object3D[]} */ (Object.values(this.passes));
    for (const child of recursive ? this.children : []) if (!passes.includes(child)) copy.add(child.clone());
    return /** @type {this} */ (copy);
  }

  dispose() {
    super.dispose();
    for (const part of this.#owned) part.dispose();
  }
}
