'use strict';

const load = require('node:module').createRequire(`${__dirname}/deps/`);

const globals = load('globals');
const { customize } = load('@stylistic/eslint-plugin').configs;

module.exports = [
  { ignores: ['.prefix/', 'out/', 'test/{apps,projects}/'] },
  load('@eslint/js').configs.recommended,
  {
    rules: {
      'eqeqeq': ['error', 'always', { null: 'ignore' }],
      'no-control-regex': 'off', // Terminals and protocols are made of control characters.
      'no-unused-vars': ['error', { ignoreRestSiblings: true }],
      'no-var': 'error',
      'prefer-const': ['error', { destructuring: 'all' }],
    },
  },
  { files: ['**/*.js'], languageOptions: { sourceType: 'commonjs' } },
  { files: ['test/long-runs/*.js'], languageOptions: { sourceType: 'module' } },
  { ignores: ['lib/**'], languageOptions: { globals: globals.node } },
  {
    // The library reaches everything else by require, so that scripts cannot replace it.
    files: ['lib/**/*.js'],
    languageOptions: { globals: { binding: 'readonly', process: 'readonly', global: 'off' } },
    rules: { strict: ['error', 'global'] },
  },
  { files: ['**/page/**/*.js'], languageOptions: { globals: globals.browser } },
  {
    // The recorded programs are laid out to be read beside their output.
    ignores: ['test/{bench,flakes,long-runs,ordering,races,racy,real-races,workloads}/**'],
    plugins: customize().plugins,
    rules: {
      '@stylistic/comma-dangle': ['error', 'always-multiline'],
      '@stylistic/eol-last': 'error',
      '@stylistic/max-len': ['error', { code: 100, ignoreUrls: true, ignoreRegExpLiterals: true }],
      '@stylistic/no-trailing-spaces': 'error',
      '@stylistic/quotes': [
        'error', 'single', { avoidEscape: true, allowTemplateLiterals: 'always' },
      ],
      '@stylistic/semi': 'error',
    },
  },
];
