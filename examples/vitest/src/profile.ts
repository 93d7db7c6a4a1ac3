import { readFile, rename, writeFile } from 'node:fs/promises';

export type Theme = 'light' | 'dark';

export class Profile {
  private cached?: Theme;

  constructor(private readonly file: string) {}

  async theme(): Promise<Theme> {
    return this.cached ??= await readFile(this.file, 'utf8') as Theme;
  }

  async setTheme(theme: Theme): Promise<void> {
    await writeFile(`${this.file}.next`, theme);
    await rename(`${this.file}.next`, this.file);
    this.cached = undefined;
  }
}
