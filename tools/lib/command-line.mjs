// What the tools' command lines have in common: option checks, and errors without a stack.
import fs from 'node:fs';
import path from 'node:path';

import { releaseBinary } from './paths.mjs';

/** A fault in the command line, or in a file or program that it names. */
export class UsageError extends Error {}

/** Runs `main` on the arguments. Its result is the exit code; bad usage gives 2. */
export async function runTool(name, main) {
  try {
    process.exitCode = await main(process.argv.slice(2));
  } catch (error) {
    const isUsage = error instanceof UsageError || error.code?.startsWith?.('ERR_PARSE_ARGS');
    if (!isUsage && !error.syscall) throw error;
    console.error(`${name}: ${error.message}`);
    process.exitCode = 2;
  }
}

export function parseInteger(option, text, minimum = 1) {
  if (!/^\d{1,15}$/.test(text) || Number(text) < minimum) {
    throw new UsageError(`${option} needs a whole number of at least ${minimum}, not '${text}'`);
  }
  return Number(text);
}

/** Returns milliseconds. */
export function parseSeconds(option, text) {
  const day = 24 * 60 * 60;
  const seconds = Number(text);
  if (!(seconds > 0 && seconds <= day)) {
    throw new UsageError(`${option} needs seconds, above 0 and up to ${day}, not '${text}'`);
  }
  return seconds * 1000;
}

/** Tests whether a name contains one of `filters`. No filters select everything. */
export function matchesFilters(name, filters) {
  return filters.length === 0 || filters.some((text) => name.includes(text));
}

/** Fails before a long run, not after it, if a report could not be written. Changes no file. */
export function checkOutputFile(option, file) {
  if (file === undefined) return;
  if (!fs.statSync(path.dirname(file), { throwIfNoEntry: false })?.isDirectory()) {
    throw new UsageError(`${option}: there is no folder ${path.dirname(file)}`);
  }
  if (fs.statSync(file, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UsageError(`${option}: ${file} is a folder`);
  }
}

/** Returns the absolute path of a program given as the shell takes it: a path, or a name. */
export function findProgram(name) {
  const folders = name.includes('/') ? ['.'] : (process.env.PATH ?? '').split(path.delimiter);
  const found = folders.map((folder) => path.resolve(folder, name)).find(isExecutable);
  if (found) return found;
  const hint = name === releaseBinary ? '; run tools/build first' : '';
  throw new UsageError(`cannot find the program ${name}${hint}`);
}

function isExecutable(file) {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  return stats !== undefined && stats.isFile() && (stats.mode & 0o111) !== 0;
}
