// Debian's Chromium, drawing with SwiftShader, and a loopback server for its pages.
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { chromium } from 'playwright-core';

/** @type {Record<string, string>} */
const types = { '.html': 'text/html', '.js': 'text/javascript', '.wasm': 'application/wasm', '.png': 'image/png' };

/** @param {string} file */
const isFile = (file) => fs.statSync(file, { throwIfNoEntry: false })?.isFile();

/**
 * Serves folders by the start of a URL's path, such as `{ '/': site, '/three/': library }`. The longest start wins.
 * @param {Record<string, string>} folders
 * @returns {Promise<{ url: string, close: () => void }>} The URL has no final slash.
 */
export async function serve(folders) {
  const starts = Object.keys(folders).sort((a, b) => b.length - a.length);
  const server = http.createServer((request, response) => {
    const wanted = path.posix.normalize(decodeURIComponent((request.url ?? '/').split('?')[0]));
    const start = starts.find((candidate) => wanted.startsWith(candidate));
    const file = start && path.join(folders[start], wanted.slice(start.length));
    if (file && isFile(file)) {
      response.writeHead(200, { 'content-type': types[path.extname(file)] ?? 'application/octet-stream' });
      fs.createReadStream(file).pipe(response);
    } else {
      response.writeHead(wanted === '/favicon.ico' ? 204 : 404).end();
    }
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', () => listening(null)));
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  return { url: `http://127.0.0.1:${port}`, close: () => server.close().closeAllConnections() };
}

/** Starts the `chromium` on PATH. The caller closes it. */
export function launch() {
  const executablePath = (process.env.PATH ?? '').split(path.delimiter).map((folder) => path.join(folder, 'chromium')).find(isFile);
  if (!executablePath) throw new Error('chromium is not on PATH; scripts/test.sh --engines installs it');
  return chromium.launch({ executablePath, args: ['--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--disable-quic'] });
}

/**
 * Opens a page. `messages` grows with what it prints, each as `TYPE: TEXT`; an uncaught exception has the type `error`.
 * @param {import('playwright-core').Browser} browser
 * @param {string} url
 */
export async function open(browser, url) {
  const page = await browser.newPage();
  page.setDefaultTimeout(300_000);
  /** @type {string[]} */
  const messages = [];
  page.on('console', (message) => messages.push(`${message.type()}: ${message.text()}`));
  page.on('pageerror', (error) => messages.push(`error: ${error.stack ?? error.message}`));
  await page.goto(url);
  return { page, messages };
}
