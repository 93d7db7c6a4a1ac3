// usage: bundle.mjs CONFIG OUT DEPFILE
// Bundles one npm library into a script for the image. CONFIG's default export is esbuild options.

import { existsSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { relative, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

const deps = resolve(import.meta.dirname, '../../deps');
const esbuild = createRequire(`${deps}/`)('esbuild');
const [config, out, depfile] = process.argv.slice(2);
const { default: options } = await import(pathToFileURL(resolve(config)));

const { metafile } = await esbuild.build({
  bundle: true,
  platform: 'node',
  format: 'cjs',
  // The image holds ASCII only, and comments need not be. tools/package ships the licences.
  charset: 'ascii',
  legalComments: 'none',
  minifyWhitespace: true,
  lineLimit: 200,
  logLevel: 'error',
  preserveSymlinks: true,
  absWorkingDir: deps,
  ...options,
  stdin: options.stdin && { resolveDir: deps, ...options.stdin },
  outfile: resolve(out),
  metafile: true,
});

const inputs = Object.keys(metafile.inputs).map((name) => resolve(deps, name)).filter(existsSync);
const escaped = inputs.map((path) => relative('.', path).replaceAll(' ', '\\ '));
writeFileSync(depfile, `${out}: ${escaped.join(' ')}\n`);
