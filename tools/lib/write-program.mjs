import fs from 'node:fs';

const PIECE_BYTES = 16 * 1024;

/**
 * Writes a program or a library. Linux caches a file in pieces as large as the writes that made it,
 * and counts a whole piece against each process that touches it, so the writes are small.
 */
export function writeProgram(file, bytes) {
  const fd = fs.openSync(file, 'w', 0o755);
  try {
    for (let at = 0; at < bytes.length;) {
      at += fs.writeSync(fd, bytes, at, Math.min(PIECE_BYTES, bytes.length - at));
    }
  } finally {
    fs.closeSync(fd);
  }
}
