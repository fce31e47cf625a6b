// The graph's textures, which are inside the module so that nothing has to be served or configured.
import * as THREE from 'three';

/** @typedef {{ size: number[], channels: number, isFloat: boolean, isFiltered: boolean }} TexelLayout */

/** @param {string} base64 */
function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

/**
 * The core wants row 0 at the top and the stored numbers, and reads no mipmap.
 * @param {THREE.Texture} texture
 * @param {boolean} isFiltered
 */
export function madeExact(texture, isFiltered) {
  const filter = isFiltered ? THREE.LinearFilter : THREE.NearestFilter;
  return Object.assign(texture, {
    flipY: false, premultiplyAlpha: false, generateMipmaps: false, colorSpace: THREE.NoColorSpace,
    minFilter: filter, magFilter: filter,
    wrapS: THREE.RepeatWrapping, wrapT: THREE.RepeatWrapping, wrapR: THREE.RepeatWrapping, needsUpdate: true,
  });
}

/**
 * A 2D or 3D texture from grey, RGB or RGBA texels.
 * @param {TexelLayout} layout
 * @param {string} base64
 */
export function textureOfTexels({ size, channels, isFloat, isFiltered }, base64) {
  const bytes = bytesOf(base64);
  const stored = isFloat ? new Float32Array(bytes.buffer) : bytes;
  const count = stored.length / channels;
  const rgba = isFloat ? new Float32Array(4 * count).fill(1) : new Uint8Array(4 * count).fill(255);
  for (let i = 0; i < count; i++) {
    for (let c = 0; c < Math.max(channels, 3); c++) rgba[4 * i + c] = stored[channels * i + (c % channels)];
  }
  const isHalf = isFloat && isFiltered; // Many devices cannot filter whole floats.
  const data = isHalf ? Uint16Array.from(rgba, THREE.DataUtils.toHalfFloat) : rgba;
  const [width, height, depth] = size;
  const texture = depth ? new THREE.Data3DTexture(data, width, height, depth) : new THREE.DataTexture(data, width, height);
  if (isFloat) texture.type = isHalf ? THREE.HalfFloatType : THREE.FloatType;
  return madeExact(texture, isFiltered);
}

/**
 * A texture from a PNG or JPEG file. It stays empty on a server, which only imports the module.
 * @param {boolean} isFiltered
 * @param {string} base64
 */
export async function textureOfFile(isFiltered, base64) {
  if (typeof createImageBitmap === 'undefined') return new THREE.Texture();
  const image = await createImageBitmap(new Blob([bytesOf(base64)]), { premultiplyAlpha: 'none', colorSpaceConversion: 'none' });
  return madeExact(new THREE.Texture(image), isFiltered);
}
