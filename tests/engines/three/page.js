// Compiles graphs into a folder, and draws them in three.js with no bundler.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, before } from 'node:test';
import { launch, open, serve } from '../support/browser.js';
import { compare, readPicture, writePicture } from '../support/pictures.js';
import { compile, root, workFolder } from '../support/project.js';

export const modules = path.join(root, 'tests/engines/node_modules');

export function threePage(name) {
  const folder = workFolder(`three-${name}`);
  fs.writeFileSync(path.join(folder, 'blank.html'), '<script type="importmap">{"imports":{"three":"/node_modules/three/build/three.module.js"}}</script>');
  let server, browser, opened;
  before(async () => {
    server = await serve({ '/': folder, '/node_modules/': modules, '/tests/': path.join(root, 'tests/engines/three') });
    browser = await launch();
    opened = await open(browser, `${server.url}/blank.html`);
    await opened.page.evaluate(async () => {
      globalThis.tools = { ...(await import('/tests/stage.js')), THREE: await import('three') };
    });
  });
  after(async () => {
    await browser?.close();
    server?.close();
  });
  const run = async (script, argument) => {
    const result = await opened.page.evaluate(`(${script})(tools, ${JSON.stringify(argument)})`);
    assert.deepEqual(complaints(opened.messages), []);
    return result;
  };
  return {
    folder,
    run,
    visit: (file) => open(browser, `${server.url}/${file}`),
    graph: (graphName, graph, ...options) => compile(folder, graphName, graph, 'three', ...options),
    /** Runs a function in the page, and saves and gives the pictures that it returns. */
    async pictures(title, script, argument) {
      const pictures = (await run(script, argument)).map((url) => readPicture(Buffer.from(url.split(',')[1], 'base64')));
      writePicture(path.join(folder, `${title}.png`), ...pictures);
      return pictures;
    },
  };
}

/** Takes the messages, and gives those that tell of a fault. */
export const complaints = (messages) => messages.splice(0).filter((text) => /^(error|warning)/.test(text) && !text.includes('GPU stall'));

export function assertAlike(a, b, most, tolerance = 12) {
  const { differing } = compare(a, b, tolerance);
  assert.ok(differing <= most, `${differing} pixels differ, and ${most} may`);
}

export function assertUnlike(a, b, least, tolerance = 12) {
  const { differing } = compare(a, b, tolerance);
  assert.ok(differing >= least, `${differing} pixels differ, and ${least} should`);
}
