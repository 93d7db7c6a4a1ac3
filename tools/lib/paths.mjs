// Places in the checkout that the tools share.
import path from 'node:path';

export const root = path.resolve(import.meta.dirname, '../..');
export const releaseBinary = path.join(root, 'out/release/gyre');
export const workloadsFolder = path.join(root, 'test/workloads');
export const appsFolder = path.join(root, 'test/apps');
export const projectsFolder = path.join(root, 'test/projects');
export const racesFolder = path.join(root, 'test/races');
export const benchFolder = path.join(root, 'test/bench');
