const fs = require('node:fs/promises');

module.exports = class Profile {
  constructor(file) {
    this.file = file;
  }

  async theme() {
    return this.cached ??= await fs.readFile(this.file, 'utf8');
  }

  async setTheme(theme) {
    await fs.writeFile(`${this.file}.next`, theme);
    await fs.rename(`${this.file}.next`, this.file);
    this.cached = undefined;
  }
};
