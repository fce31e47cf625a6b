// node sculpt.mjs SOURCE OUTPUT: writes the GLSL that Shader Park generates from SOURCE, as JSON.
import { readFileSync, writeFileSync } from "node:fs";
import { argv } from "node:process";
// @ts-expect-error The package has no types.
import { sculptToGLSL, sculptureStarterCode } from "shader-park-core";

/** @type {{geoGLSL: string, colorGLSL: string, error?: unknown}} */
const { geoGLSL, colorGLSL, error } = sculptToGLSL(readFileSync(argv[2], "utf8"));
if (error) throw error;
writeFileSync(argv[3], JSON.stringify({ library: sculptureStarterCode, distance: geoGLSL, material: colorGLSL }));
