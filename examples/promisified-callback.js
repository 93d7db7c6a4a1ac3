// A promise does not make I/O any faster or slower. The function resumes in a microtask straight
// after the callback that resolved it, before the loop moves on to the immediate.
const fs = require('node:fs');

function stat(file) {
  return new Promise((resolve, reject) => {
    fs.stat(file, (error, stats) => {
      setImmediate(() => console.log('immediate'));
      if (error) reject(error);
      else resolve(stats);
      console.log('callback');
    });
  });
}

async function main() {
  console.log('before await');
  await stat(__filename);
  console.log('after await');
}

main();
console.log('end of script');

// Output:
// before await
// end of script
// callback
// after await
// immediate
