// Gathers the licences of everything that an installed gyre contains.
import fs from 'node:fs';
import path from 'node:path';

import { UsageError } from '../command-line.mjs';
import { root } from '../paths.mjs';

const readJson = (file) => JSON.parse(fs.readFileSync(file, 'utf8'));

/** Conda leaves a package's licence files in its cache, not in the prefix. */
function cachedLicences({ name, extracted_package_dir: cached }) {
  if (!fs.existsSync(cached)) {
    throw new UsageError(`the licence of ${name} was in ${cached}, which is gone; ` +
      'remove .prefix/toolchain to have it installed again');
  }
  const folder = path.join(cached, 'info/licenses');
  return fs.globSync('**', { cwd: folder }).map((file) => path.join(folder, file))
    .filter((file) => fs.statSync(file).isFile());
}

/** The conda packages that hold any of `used`, which are paths in the toolchain. */
function condaPackages(toolchain, used) {
  const installed = fs.globSync('conda-meta/*.json', { cwd: toolchain })
    .map((file) => readJson(path.join(toolchain, file)));
  // GCC's libraries come with their exception to the GPL, but not with the GPL itself.
  const gcc = [
    path.join(toolchain, 'share/licenses/gcc/RUNTIME.LIBRARY.EXCEPTION'),
    ...installed.filter(({ name }) => name === 'binutils_linux-64').flatMap(cachedLicences)
      .filter((file) => file.endsWith('/COPYING3')),
  ];
  return installed.filter(({ files }) => used.some((file) => files.includes(file)))
    .map((found) => {
      const { name, version, license } = found;
      const texts = license.includes('GCC-exception') ? gcc : cachedLicences(found);
      return { name, version, license, texts };
    });
}

/** The npm packages that are bundled into the binary, and all that they depend on. */
function npmPackages() {
  const { packages } = readJson(path.join(root, 'deps/package-lock.json'));
  return Object.keys(packages).filter((place) => place && !packages[place].dev).map((place) => {
    const folder = path.join(root, 'deps', place);
    const { name, version, license } = readJson(path.join(folder, 'package.json'));
    const texts = fs.readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    const paths = texts.map((file) => path.join(folder, file));
    return { name: `npm/${name}`, version, license, texts: paths };
  });
}

/** Returns each file's contents by its path in the licences folder, README.txt listing them. */
export function collectLicences(toolchain, used) {
  const files = new Map([['gyre/LICENSE', fs.readFileSync(path.join(root, 'LICENSE'))]]);
  const index = [
    'gyre is under the MIT licence. It includes these packages from conda-forge and npm.',
    "V8's licence is part of that of nodejs, whose library gyre uses for V8.",
    '',
  ];
  const packages = [...condaPackages(toolchain, used), ...npmPackages()];
  for (const { name, version, license, texts } of packages) {
    index.push(`${name} ${version}: ${license}`);
    for (const text of texts) {
      files.set(`${name}-${version}/${path.basename(text)}`, fs.readFileSync(text));
    }
  }
  return files.set('README.txt', `${index.join('\n')}\n`);
}
