// The includes of samples with every kind of pass, together in one file of each language.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { compileHlsl } from '../support/direct3d.js';
import { checkMsl } from '../support/metal.js';
import { raygraph, root, workFolder } from '../support/project.js';

const samples = ['pool', 'window', 'character'];

for (const lighting of ['engine', 'graph']) {
  test(`water, caustics, fog and data compile together under ${lighting} lighting`, () => {
    const folder = workFolder(`library-${lighting}`);
    const join = (target, ending, start, end) => {
      const texts = samples.map((name) => {
        raygraph('compile', path.join(root, `samples/${name}.json`), '-t', target, '--library', '--lighting', lighting, '-o', folder);
        return fs.readFileSync(path.join(folder, name + ending), 'utf8');
      });
      const text = texts.join('');
      for (const name of ['POOL_water_pixel', 'POOL_caustics_at', 'WINDOW_media_pixel', 'CHARACTER_solid_shadow']) {
        assert.ok(text.includes(` rg_${name}(`), `${target} lacks ${name}`);
      }
      const file = path.join(folder, `all.${target}`);
      fs.writeFileSync(file, start + text + end);
      return file;
    };
    execFileSync('glslangValidator', ['-S', 'frag', join('glsl', '.glsl.h', '#version 330\n', 'void main() {}')]);
    execFileSync('glslangValidator', ['-S', 'frag', join('essl', '.essl.h', '#version 300 es\n', 'void main() {}')]);
    checkMsl(join('msl', '.metal.h', '', ''));
    const file = join('hlsl', '.hlsli', '', 'float4 main() : SV_Target { return 0; }');
    compileHlsl([{ compiler: 'fxc', file, profile: 'ps_5_0' }, { compiler: 'dxc', file, profile: 'ps_6_0' }]);
  });
}
