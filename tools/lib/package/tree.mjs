// The files of an installed gyre, which an archive and a prefix hold alike.
import fs from 'node:fs';
import path from 'node:path';

import { releaseBinary, root } from '../paths.mjs';
import { writeProgram } from '../write-program.mjs';
import { outputOf } from './commands.mjs';
import { collectLicences } from './licences.mjs';

/** All that gyre owns in a prefix. Its libraries are apart, so they hide none of the system's. */
const OWNED = ['lib/gyre', 'share/gyre', 'bin/gyre'];

const toolchain = path.join(root, '.prefix/toolchain');

/** The names of the toolchain's libraries that the binary loads. The rest are the C library. */
function neededLibraries() {
  const listing = outputOf(releaseBinary, [], { LD_TRACE_LOADED_OBJECTS: '1' });
  const folder = fs.realpathSync(path.join(toolchain, 'lib'));
  return [...listing.matchAll(/^\s*(\S+) => (.+) \(0x\w+\)$/gm)]
    .filter(([, , file]) => path.dirname(fs.realpathSync(file)) === folder)
    .map(([, name]) => name);
}

/**
 * Reads a binary file, and points its paths into the toolchain at a place where nothing can be.
 * Otherwise whoever later owned the checkout's path could supply libraries or OpenSSL's settings.
 */
function readDetached(file) {
  const bytes = fs.readFileSync(file);
  for (const prefix of new Set([toolchain, fs.realpathSync(toolchain)])) {
    for (let at = bytes.indexOf(prefix); at !== -1; at = bytes.indexOf(prefix, at + 1)) {
      const end = bytes.indexOf(0, at);
      const text = bytes.toString('utf8', at, end).replaceAll(prefix, '/dev/null');
      bytes.fill(0, at, end).write(text, at);
    }
  }
  return bytes;
}

/** Returns each file's contents by its path in a prefix. */
function collectFiles() {
  const libraries = neededLibraries().map((name) => `lib/${name}`);
  const files = new Map([['bin/gyre', readDetached(releaseBinary)]]);
  for (const library of libraries) {
    files.set(`lib/gyre/${path.basename(library)}`, readDetached(path.join(toolchain, library)));
  }
  for (const [name, text] of collectLicences(toolchain, libraries)) {
    files.set(`share/gyre/licences/${name}`, text);
  }
  return files;
}

/** Replaces gyre's files under `prefix`, once all of the new ones are on its disk. */
export function writeTree(prefix) {
  const files = collectFiles();
  const staged = (name) => name.replace(/^(\w+\/gyre)/, '$1.new');
  const remove = (name) => fs.rmSync(path.join(prefix, name), { recursive: true, force: true });
  try {
    for (const [name, contents] of files) {
      const file = path.join(prefix, staged(name));
      fs.mkdirSync(path.dirname(file), { recursive: true });
      (name.startsWith('share/') ? fs.writeFileSync : writeProgram)(file, contents);
    }
    for (const name of OWNED) {
      remove(name);
      fs.renameSync(path.join(prefix, staged(name)), path.join(prefix, name));
    }
  } finally {
    for (const name of OWNED) remove(staged(name));
  }
}
