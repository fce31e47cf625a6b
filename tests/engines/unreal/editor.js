// Runs the generated script against the stand-in module, and turns the materials that it wires into HLSL.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const standIn = fileURLToPath(new URL('stand_in', import.meta.url));

/** The project after each script. */
export function runEditor(scripts, environment = {}) {
  const env = { ...process.env, ...environment };
  const options = { env, maxBuffer: 1e9, stdio: 'pipe', encoding: 'utf8' };
  return JSON.parse(execFileSync('python3', ['-B', path.join(standIn, 'editor.py'), ...scripts], options));
}

export const build = (folder, name) => runEditor([path.join(folder, `${name}.unreal.py`)])[0].assets;
export const nodesOf = (material, kind) => Object.values(material.nodes).filter((node) => node.kind.includes(kind));

const types = { CMOT_FLOAT1: 'float', CMOT_FLOAT3: 'float3' };

class Translator {
  globals = '';
  values = [];

  constructor(material, switches) {
    Object.assign(this, { material, switches });
  }

  stage(name) {
    Object.assign(this, { name, body: '', done: new Map() });
  }

  /** The type and the text of a wire's value. */
  read([id, output]) {
    const node = this.material.nodes[id];
    if (!this.done.has(id)) this.done.set(id, this.evaluate(node, id));
    const [type, text] = this.done.get(id);
    if (node.kind === 'VectorParameter') return output ? ['float', `${text}.a`] : ['float3', `${text}.rgb`];
    if (node.kind !== 'Custom' || !output) return [type, text];
    return [types[node.additional_outputs.find((pin) => pin.output_name === output).output_type], `${text}_${output}`];
  }

  evaluate(node, id) {
    const input = (pin = 'Input') => this.read(node.wires[pin])[1];
    const value = () => `Values[${this.values.push(node) - 1}]`;
    const sceneColor = 'SceneColorTexture.SampleLevel(SceneSampler, GetViewportUV(Parameters), 0)';
    switch (node.kind) {
      case 'Constant': return ['float', `(${node.r})`];
      case 'Constant3Vector': return ['float3', `float3(${node.constant.slice(0, 3)})`];
      case 'ScalarParameter': return ['float', `${value()}.x`];
      case 'VectorParameter': return ['float4', value()];
      case 'StaticSwitchParameter': return this.read(node.wires[this.switches ? 'True' : 'False']);
      case 'AppendVector': return ['float4', `float4(${input('A')}, ${input('B')})`];
      case 'Add': return ['float3', `(${input('A')} + ${input('B')})`];
      case 'Multiply': return ['float3', `(${input('A')} * ${input('B')})`];
      case 'OneMinus': return ['float', `(1 - ${input()})`];
      case 'ComponentMask': return [node.g ? 'float3' : 'float', `${input()}.${[...'rgba'].filter((c) => node[c]).join('')}`];
      case 'Transform': return ['float3', `mul(float4(${input()}, 0), InstanceToTranslatedWorld).xyz`];
      case 'TransformPosition': return ['float3', node.transform_source_type.endsWith('INSTANCE')
        ? `mul(float4(${input()}, 1), InstanceToTranslatedWorld).xyz` : `(${input()} + PreViewTranslation)`];
      case 'ShadowReplace': return ['float', `(IsShadowPass ? ${input('Shadow')} : ${input('Default')})`];
      case 'TwoSidedSign': return ['float', 'Parameters.TwoSidedSign'];
      case 'PixelDepth': return ['float', 'Parameters.ScreenPosition.w'];
      case 'Time': case 'SceneDepth': return ['float', '0'];
      case 'DistanceToNearestSurface': return ['float', 'GetDistanceToNearestSurfaceGlobal(Parameters.Position)'];
      case 'SceneColor': return ['float3', `${sceneColor}.rgb`];
      case 'SceneTexture': return ['float4', sceneColor];
      case 'FunctionInput': return this.read(node.wires.Preview);
      case 'Custom': return this.custom(node, id);
      default: {
        const type = node.texture.endsWith('Cube') ? 'TextureCube' : 'Texture2D';
        const name = `T_${(node.parameter_name ?? node.texture).replace(/\W/g, '')}_${type}`;
        this.globals += `${type} ${name}; SamplerState ${name}Sampler;\n`;
        return [type, name];
      }
    }
  }

  custom(node, id) {
    const parameters = [`FMaterial${this.name}Parameters Parameters`];
    const values = ['Parameters'];
    for (const { input_name: pin } of node.inputs) {
      const [type, text] = this.read(node.wires[pin]);
      const isTexture = type.startsWith('Texture');
      parameters.push(`${type} ${pin}`, ...isTexture ? [`SamplerState ${pin}Sampler`] : []);
      values.push(text, ...isTexture ? [`${text}Sampler`] : []);
    }
    for (const { output_name: pin, output_type: type } of node.additional_outputs) {
      parameters.push(`inout ${types[type]} ${pin}`);
      values.push(`Local${id}_${pin}`);
      this.body += `${types[type]} Local${id}_${pin} = 0;\n`;
    }
    const type = types[node.output_type];
    const code = this.call ? `return ${this.call(this.name)}(${parameters.map((each) => each.split(' ').at(-1))});` : node.code;
    this.globals += `${type} CustomExpression${id}(${parameters})\n{\n${code}\n}\n`;
    this.body += `${type} Local${id} = CustomExpression${id}(${values});\n`;
    return [type, `Local${id}`];
  }
}

/**
 * Writes a material's shader. A solid shows one of its attributes. With `include` and `call`, each Custom node calls a
 * function of that .ush instead of holding its own text.
 */
export function translate(material, file, { shows = 'Normal', switches = false, include, call } = {}) {
  const translator = Object.assign(new Translator(material, switches), { call });
  const wires = nodesOf(material, 'FunctionOutput')[0]?.wires
    ?? material.nodes[material.outputs.MP_MATERIAL_ATTRIBUTES?.[0]]?.wires ?? material.outputs;
  const read = (name, otherwise) => (wires[name] ? translator.read(wires[name])[1] : otherwise);
  translator.stage('Vertex');
  const offset = read('WorldPositionOffset', '0');
  const vertex = `float3 VertexOffset(FMaterialVertexParameters Parameters) { ${translator.body} return ${offset}; }`;
  translator.stage('Pixel');
  const result = `if (${read('OpacityMask', '1')} < 0.3333) discard; Offset = ${read('PixelDepthOffset', '0')};
    return float4(${read(shows) ?? read('MP_EMISSIVE_COLOR') ?? read('A')}, ${read('MP_OPACITY', '1')});`;
  const isPost = material.material_domain === 'MD_POST_PROCESS';
  fs.writeFileSync(file, [
    `#define POST_PROCESS_MATERIAL ${Number(isPost)}`, '#include "/engine.ush"',
    ...include ? [`#include "${include}"`, `#include "${include}"`] : [], translator.globals, vertex,
    `float4 Shade(FMaterialPixelParameters Parameters, inout float Offset) { ${translator.body} ${result} }`,
    '#include "/passes.ush"', '',
  ].join('\n'));
  const job = (entry, compiler = 'fxc', version) => ({
    compiler, file, entry, version, profile: `${entry[0]}s_${compiler === 'fxc' ? 5 : 6}_0`, includes: [standIn, path.dirname(file)],
  });
  return { material, isPost, job, values: translator.values };
}
